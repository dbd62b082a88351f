import { Command } from 'commander';
import type { Styles } from '../../memory/wording.ts';
import { linkProject, listProjects, type ProjectReport, registerProject } from '../../operations/project.ts';
import { examples, run } from '../run.ts';
import { remark } from '../terminal.ts';

function projectLine({ current, name, id, path, url, aliases }: ProjectReport, styles: Styles): string {
  const also = aliases.length > 0 ? `, also ${aliases.join(', ')}` : '';
  return `${current ? '*' : ' '} ${styles.title(name)} ${styles.faint(`(${id}${also})`)} ${path ?? url ?? ''}`.trimEnd();
}

export const projectCommand = new Command('project')
  .summary('list, register and link projects')
  .description(
    'List, register and link projects. Clones and worktrees of one repository share a project by themselves.',
  )
  .addHelpText(
    'after',
    examples(
      'brain project',
      'brain project register api --url https://github.com/acme/api',
      'brain project link api -C ~/src/api-fork',
    ),
  );

projectCommand
  .command('list', { isDefault: true })
  .description('show all projects; * marks this one')
  .action(async (_options, command) => {
    await run(command, listProjects, {}, ({ projects }, styles) => {
      if (projects.length === 0) remark('There are no projects yet. Run `brain build` in a repository.');
      return projects.map((project) => projectLine(project, styles)).join('\n');
    });
  });

projectCommand
  .command('register [name]')
  .description('make this repository a project, or rename its project')
  .option('--url <url>', 'register the repository that workers fetch from this address, with no checkout here')
  .action(async (name: string | undefined, options, command) => {
    await run(
      command,
      registerProject,
      { ...options, name },
      ({ project }) => `Registered ${project.name} (${project.id}).`,
    );
  });

projectCommand
  .command('link <name>')
  .description("make this repository, and other clones of it, share that project's memory")
  .action(async (name: string, _options, command) => {
    await run(command, linkProject, { name }, ({ project, previous }) => {
      const kept = previous ? ` Its earlier memory stays available with --project ${previous.id}.` : '';
      return `This repository now uses ${project.name}.${kept}`;
    });
  });

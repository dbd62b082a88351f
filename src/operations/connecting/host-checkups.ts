import { existsSync, readFileSync, statSync } from 'node:fs';
import { markFile } from '../../adapters/agents/marks.ts';
import { isConnected, presenceOf, settingsOf } from '../../adapters/agents/settings/detect.ts';
import { realPath } from '../../adapters/agents/settings/editing/files.ts';
import type { Part } from '../../adapters/agents/settings/host.ts';
import { listServerTools } from '../../adapters/agents/settings/probe.ts';
import { brainHome } from '../../adapters/home.ts';
import { messageOf } from '../../memory/errors.ts';
import type { HostName } from '../../memory/sessions/hosts.ts';
import { collapseWhitespace, truncate } from '../../memory/text.ts';
import { type Checkup, checkup, type Outcome, ok, problem } from './checkup.ts';

const repair = (host: HostName): string => `Run \`brain connect ${host}\`.`;
const brief = (text: string): string => truncate(collapseWhitespace(text), 400);

async function examinePart(host: HostName, part: Part): Promise<Outcome> {
  const broken = (cause: string): Outcome => problem(`${cause}. ${repair(host)}`);
  const { present, missing, launches } = presenceOf(part);
  if (!present) return broken(`Missing from ${part.file}`);
  if (missing.length > 0) return broken(`${part.file} lacks ${missing.join(', ')}`);

  const gone = launches.flatMap(({ node, script }) => [node, script]).find((file) => !existsSync(file));
  if (gone) return broken(`${gone} no longer exists`);
  const elsewhere = launches.find(({ home }) => realPath(home) !== realPath(brainHome()));
  if (elsewhere) return broken(`The data folder there is ${elsewhere.home}, not ${brainHome()}`);

  const [launch] = launches;
  if (part.name !== 'MCP server' || !launch) return ok(part.file);
  try {
    const tools = await listServerTools(launch);
    return tools.length > 0 ? ok(`Starts, and lists ${tools.join(', ')}`) : broken('It lists no tools');
  } catch (error) {
    return broken(`It does not start: ${brief(messageOf(error))}`);
  }
}

function examineSettings(host: HostName): Outcome {
  const obstacles = settingsOf(host).obstacles();
  return obstacles.length > 0 ? problem(obstacles.join(' ')) : ok('Nothing is switched off or waits for approval');
}

function examineRuns(host: HostName): Outcome {
  const [fired, failed] = (['fired', 'failed'] as const).map((outcome) =>
    statSync(markFile(host, outcome), { throwIfNoEntry: false }),
  );
  // A run that fails may leave both marks within one tick of the clock.
  if (failed && failed.mtimeMs >= (fired?.mtimeMs ?? 0)) {
    return problem(`The last hook failed: ${brief(readFileSync(markFile(host, 'failed'), 'utf8'))}`);
  }
  return fired
    ? ok(`A hook last fired at ${fired.mtime.toISOString()}`)
    : problem('The hooks have never fired. Start a new session of the agent, send a prompt, and check again.');
}

export async function hostCheckups(host: HostName): Promise<Checkup[]> {
  if (!isConnected(host)) return [{ host, name: 'connection', ...problem(`Not connected. ${repair(host)}`) }];
  return Promise.all([
    ...settingsOf(host).parts.map((part) => checkup(host, part.name, () => examinePart(host, part))),
    checkup(host, 'settings', () => examineSettings(host)),
    checkup(host, 'runs', () => examineRuns(host)),
  ]);
}

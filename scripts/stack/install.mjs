import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join, resolve } from 'node:path';

const NEO4J_VERSION = '5.26.30';
const CONDA_PACKAGES = {
  temporal: 'temporalio-cli=1.7.0',
  meilisearch: 'meilisearch=1.5.1',
  'docker-compose': 'docker-compose=5.5.1',
  actionlint: 'actionlint=1.7.12',
};
const PREREQUISITES = {
  micromamba: 'micromamba, which installs programs from conda-forge',
  mvn: 'Maven, which installs Neo4j from Maven Central',
  java: 'Java 17 or 21, which runs Neo4j',
  ps: 'ps, which tells whether a server is running',
};

// The account's own home, so that tests with a scratch HOME find the same installs.
export const CACHE = resolve(process.env.STACK_CACHE || join(userInfo().homedir, '.cache', 'project-brain-stack'));

/** Runs one of the prerequisites to its end. */
export function spawnPrerequisite(command, args, options) {
  const result = spawnSync(command, args, { encoding: 'utf8', ...options });
  if (result.error?.code === 'ENOENT') throw new Error(`The stack needs ${PREREQUISITES[command]}. Put it on PATH.`);
  if (result.error) throw result.error;
  return result;
}

export function run(command, args, options) {
  const { status, stdout, stderr } = spawnPrerequisite(command, args, options);
  if (status !== 0) throw new Error(`${command} failed:\n${stdout}${stderr}`);
}

/** An install appears by a rename, so an interrupted or concurrent one never leaves half of it in place. */
function installed(name, fill) {
  const folder = join(CACHE, name);
  if (existsSync(folder)) return folder;
  console.error(`Installing ${folder}`);
  mkdirSync(CACHE, { recursive: true });
  const work = mkdtempSync(join(CACHE, 'partial-'));
  try {
    fill(join(work, name), work);
    if (!existsSync(folder)) renameSync(join(work, name), folder);
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
  return folder;
}

/** The path of a program from conda-forge, installed on first use. */
export function program(name) {
  const spec = CONDA_PACKAGES[name];
  const prefix = installed(spec.replace('=', '-'), (target, work) => {
    const places = ['--root-prefix', join(work, 'root'), '--prefix', target];
    run('micromamba', ['create', '--yes', '--quiet', ...places, '--override-channels', '-c', 'conda-forge', spec]);
  });
  return join(prefix, 'bin', name);
}

const NEO4J_POM = `<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>local</groupId><artifactId>stack</artifactId><version>1</version><packaging>pom</packaging>
  <dependencies>
    <dependency><groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>${NEO4J_VERSION}</version></dependency>
  </dependencies>
</project>`;

export function neo4jClassPath() {
  const jars = installed(`neo4j-${NEO4J_VERSION}`, (target, work) => {
    writeFileSync(join(work, 'pom.xml'), NEO4J_POM);
    const goal = 'org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies';
    run('mvn', ['--batch-mode', '--quiet', goal, `-DoutputDirectory=${target}`], { cwd: work });
  });
  return join(jars, '*');
}

export function installAll() {
  for (const name of Object.keys(CONDA_PACKAGES)) program(name);
  neo4jClassPath();
}

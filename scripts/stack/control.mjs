import { spawn } from 'node:child_process';
import { randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CACHE, spawnPrerequisite } from './install.mjs';
import { HOST, SERVERS, variablesOf } from './servers.mjs';

const START_DEADLINE_MS = 180_000;
const STOP_DEADLINE_MS = 30_000;
const POLL_MS = 100;

/** Below the ports that systems give to outgoing connections, so that none takes a stopped server's port. */
async function freePort(taken) {
  for (;;) {
    const port = randomInt(15_000, 32_000);
    if (taken.includes(port)) continue;
    const server = createServer().listen(port, HOST);
    try {
      await once(server, 'listening');
      await once(server.close(), 'close');
      return port;
    } catch (error) {
      if (error.code !== 'EADDRINUSE') throw error;
    }
  }
}

/** The servers whose data, ports, secrets, logs and process ids are in one folder. Methods take one server or all. */
export class Stack {
  constructor(folder = process.env.STACK_STATE || join(CACHE, 'state')) {
    this.folder = resolve(folder);
  }

  get #settingsFile() {
    return join(this.folder, 'settings.json');
  }

  get #settings() {
    if (!existsSync(this.#settingsFile)) {
      throw new Error(`There is no stack in ${this.folder}. Start one with: npm run stack -- start`);
    }
    return JSON.parse(readFileSync(this.#settingsFile, 'utf8'));
  }

  get variables() {
    return variablesOf(this.#settings);
  }

  get temporalUi() {
    return `http://${HOST}:${this.#settings.ports.temporalUi}`;
  }

  /** Resolves once the servers answer. One that is running is left as it is. */
  async start(server) {
    if (!existsSync(this.#settingsFile)) await this.#create();
    for (const name of this.#named(server)) if (!this.#pid(name)) await this.#launch(name);
    await Promise.all(this.#named(server).map((name) => this.#untilReady(name)));
  }

  async stop(server) {
    await Promise.all(this.#named(server).map((name) => this.#end(name, 'SIGTERM')));
  }

  /** Ends the servers as a crash would. */
  async kill(server) {
    await Promise.all(this.#named(server).map((name) => this.#end(name, 'SIGKILL')));
  }

  async restart(server) {
    await this.stop(server);
    await this.start(server);
  }

  requireRunning() {
    const stopped = this.#named().filter((name) => !this.#pid(name));
    if (stopped.length === 0) return;
    throw new Error(`Not running in ${this.folder}: ${stopped.join(', ')}. Run: npm run stack -- start`);
  }

  #named(server) {
    const names = Object.keys(SERVERS);
    if (server === undefined) return names;
    if (!names.includes(server)) throw new Error(`There is no server "${server}". Use one of: ${names.join(', ')}.`);
    return [server];
  }

  async #create() {
    const ports = {};
    for (const name of [...this.#named(), 'temporalUi']) ports[name] = await freePort(Object.values(ports));
    const secret = () => randomBytes(24).toString('hex');
    const settings = { ports, neo4jPassword: secret(), meilisearchKey: secret() };
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeFileSync(this.#settingsFile, JSON.stringify(settings), { mode: 0o600 });
  }

  /** The system reuses process ids, so one counts only while its command line names the server's folder. */
  #pid(name) {
    const file = join(this.folder, `${name}.pid`);
    if (!existsSync(file)) return null;
    const pid = readFileSync(file, 'utf8');
    const { stdout } = spawnPrerequisite('ps', ['-ww', '-o', 'args=', '-p', pid]);
    return stdout.includes(join(this.folder, name)) ? Number(pid) : null;
  }

  async #launch(name) {
    const cwd = join(this.folder, name);
    mkdirSync(cwd, { recursive: true });
    const { command, args, env } = SERVERS[name].prepare(cwd, this.#settings);
    const log = openSync(join(this.folder, `${name}.log`), 'a');
    const { PATH, JAVA_HOME } = process.env;
    const options = { cwd, env: { PATH, JAVA_HOME, HOME: cwd, ...env }, detached: true, stdio: ['ignore', log, log] };
    const child = spawn(command, args, options);
    closeSync(log);
    await once(child, 'spawn');
    child.unref();
    writeFileSync(join(this.folder, `${name}.pid`), String(child.pid));
  }

  async #untilReady(name) {
    const deadline = Date.now() + START_DEADLINE_MS;
    for (;;) {
      try {
        return await SERVERS[name].probe(this.#settings);
      } catch (error) {
        if (!this.#pid(name) || Date.now() > deadline) {
          const log = readFileSync(join(this.folder, `${name}.log`), 'utf8');
          throw new Error(`${name} did not start: ${error.message}\nIts log ends:\n${log.slice(-2000)}`);
        }
      }
      await sleep(3 * POLL_MS);
    }
  }

  async #end(name, signal) {
    const pid = this.#pid(name);
    if (pid) process.kill(pid, signal);
    const deadline = Date.now() + STOP_DEADLINE_MS;
    while (this.#pid(name)) {
      if (Date.now() > deadline) return this.#end(name, 'SIGKILL');
      await sleep(POLL_MS);
    }
    rmSync(join(this.folder, `${name}.pid`), { force: true });
  }
}

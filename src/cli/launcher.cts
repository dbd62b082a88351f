#!/usr/bin/env node
// Runs a bundle with the bytecode that was compiled when the package was built, which halves the time to start.
// Under another version of Node, V8 turns that bytecode down and compiles the source as usual.
const { readFileSync } = require('node:fs') as typeof import('node:fs');
const { Script } = require('node:vm') as typeof import('node:vm');

function run(bundle: string): void {
  const filename = `${__dirname}/${bundle}.js`;
  const script = new Script(readFileSync(filename, 'utf8'), {
    filename,
    cachedData: readFileSync(`${filename}.bytecode`),
  });
  script.runInThisContext()(require, __dirname, () => run('hook'));
}

// A hook runs on every tool call, so it has a small bundle of its own.
const [, , command, host] = process.argv;
run(command === 'hook' && host && !host.startsWith('-') && !process.argv.includes('--help') ? 'hook' : 'main');

#!/usr/bin/env node
// Runs the bundle with the bytecode that was compiled when the package was built, which halves the time to start.
// Under another version of Node, V8 turns that bytecode down and compiles the source as usual.
const { readFileSync } = require('node:fs') as typeof import('node:fs');
const { Script } = require('node:vm') as typeof import('node:vm');

const filename = require.resolve('./main.js');
const script = new Script(readFileSync(filename, 'utf8'), {
  filename,
  cachedData: readFileSync(`${filename}.bytecode`),
});
script.runInThisContext()(require, __dirname);

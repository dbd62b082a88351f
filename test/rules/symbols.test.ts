import { expect, test } from 'vitest';
import { parseSymbols } from '../../src/adapters/symbols/parse.ts';
import { signatureOf, symbolAtLine } from '../../src/memory/code/symbols.ts';

test.each([
  [
    'a.ts',
    'export class Invoice<T> { send(to: string) { const inner = 1; } }\nexport const total = () => 1;',
    'Invoice Invoice.send total',
  ],
  ['a.tsx', 'export function Page() { return <div />; }', 'Page'],
  [
    'a.js',
    "const fs = require('fs');\nfunction Invoice() {}\nInvoice.prototype.send = function () {};\nexports.total = () => 1;",
    'Invoice Invoice.send total',
  ],
  [
    'a.py',
    'LIMIT = 3\nclass Invoice:\n    @cached\n    def send(self):\n        inner = 1\n',
    'LIMIT Invoice Invoice.send',
  ],
  [
    'a.go',
    'package a\ntype Invoice struct{}\nfunc (i *Invoice) Send() {}\nfunc Total() {}',
    'Invoice Invoice.Send Total',
  ],
  [
    'a.rs',
    'struct Invoice<T>(T);\nimpl<T> Send for Invoice<T> { fn send(&self) {} }\nconst LIMIT: u8 = 3;',
    'Invoice Invoice Invoice.send LIMIT',
  ],
  [
    'A.java',
    'class Invoice { int limit = 3; void send() {} class Line { Line() {} } }',
    'Invoice Invoice.limit Invoice.send Invoice.Line Invoice.Line.Line',
  ],
  [
    'a.c',
    '#define LIMIT 3\nstruct invoice { int id; };\nstatic char *send(struct invoice *i) { return 0; }',
    'LIMIT invoice send',
  ],
  [
    'a.cpp',
    'namespace shop { class Invoice { void add() {} }; const int &Invoice::send() const { return a; } }',
    'Invoice Invoice.add Invoice.send',
  ],
  ['A.cs', 'namespace Shop; class Invoice { int Total { get; } void Send() {} }', 'Invoice Invoice.Total Invoice.Send'],
  [
    'a.rb',
    'module Shop\n  class Invoice\n    def paid?; end\n    def self.find; end\n  end\nend',
    'Shop Shop.Invoice Shop.Invoice.paid? Shop.Invoice.find',
  ],
  ['a.php', '<?php class Invoice { function send() {} } function total() {}', 'Invoice Invoice.send total'],
  ['a.txt', 'function total() {}', ''],
])('the symbols of %s', async (path, text, names) => {
  expect((await parseSymbols(path, text)).map(({ name }) => name).join(' ')).toBe(names);
});

test.each(['\n', '\r\n'])(
  'a symbol takes in its comment, and its signature its wrapped parameters (%j)',
  async (lineEnd) => {
    const lines = ['const é = "🎉";', '', '/** Sends. */', 'export function send(', '  to: string,', '): void {', '}'];
    const symbols = await parseSymbols('a.ts', lines.join(lineEnd));
    expect([2, 3, 7].map((line) => symbolAtLine(symbols, line)?.name)).toEqual([undefined, 'send', 'send']);
    expect(signatureOf(lines, symbols[1])).toBe('export function send(to: string): void');
  },
);

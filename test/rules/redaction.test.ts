import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redact } from '../../src/memory/redaction/redact.ts';
import { textFrom } from '../support/property.ts';
import { SECRETS } from '../support/samples.ts';

const KEY_START = ['-----BEGIN RSA', 'PRIVATE KEY-----'].join(' ');
const KEY_LINE = 'MIIEowIBAAKCAQEAzebra7Lw3Xc5Vn8Mh2Jd4Fg6Tp0QeRuYoZq8Lw3Xc5Vn8Mh2';

test.each([
  ...Object.values(SECRETS).map((secret) => [`see ${secret} now`, secret]),
  ['Authorization: Bearer zebra1234zebra', 'zebra'],
  ['DB_PASSWORD=zebra', 'zebra'],
  ['"client_secret": "zebra stripes"', 'zebra'],
  ['password: zebra42', 'zebra'],
  ['the password is zebra42', 'zebra'],
  ['neo4j://neo4j:zebra@db:7687', 'zebra'],
  ['redis://:ze@bra@cache', 'bra'],
  [`${KEY_START}\n${KEY_LINE}\n${KEY_LINE}`, 'zebra'],
  [`"${KEY_START}\\n${KEY_LINE}\\n"`, 'zebra'],
  ['a <PRIVATE>zebra</private> b', 'zebra'],
  ['a <private>zebra, never closed', 'zebra'],
])('%j loses its secret', async (text, secret) => {
  expect((await redact([text]))[0]).not.toContain(secret);
});

test.each([
  'commit 4f2a9c1d7e3b5a6c8d0e1f2a3b4c5d6e7f8a9b0c',
  'const token = readToken(request);',
  'password: string',
  'secret = config.secret',
  'export API_KEY=$API_KEY',
  'Send a Bearer authentication header',
  'Wrap it in `<private>` to hide it',
  'https://example.com:8080/@scope/pkg',
])('%j stays', async (text) => {
  expect(await redact([text])).toEqual([text]);
});

test('a batch gives what each text gives alone', async () => {
  const pieces = [
    '\n',
    '\0',
    ' ',
    KEY_START,
    KEY_LINE,
    KEY_START.replace('BEGIN', 'END'),
    '<private>',
    'password=',
    'postgres://a:',
    '@db',
    SECRETS.github,
  ];
  const property = fc.asyncProperty(fc.array(textFrom(pieces), { maxLength: 4 }), async (texts) => {
    const alone = await Promise.all(texts.map((text) => redact([text])));
    expect(await redact(texts)).toEqual(alone.flat());
  });
  await fc.assert(property, { seed: 2027, numRuns: 150 });
});

test('colour codes go whole, and hide no secret', async () => {
  expect(await redact([`\x1b[32m${SECRETS.aws}\x1b[0m`])).toEqual(['[redacted]']);
});

test.each([
  'mysql -u root -pmarmot shop',
  'curl -s -u admin:marmot https://example.com',
  "sshpass -p 'marmot x' ssh host",
  'docker login -u ci -p marmot',
  'redis-cli -h db -a marmot ping',
  'openssl enc -pass pass:marmot',
])('the password in `%s` is removed', async (command) => {
  const [text] = await redact([command]);
  expect([text.includes('marmot'), text.includes('[redacted]')]).toEqual([false, true]);
});

test('options that only look like a password stay', async () => {
  const commands = [
    'mysql -p shop',
    'docker run -p 80:80 app',
    'curl -u $USER:$TOKEN https://example.com',
    'mkdir -p out',
  ];
  expect(await redact(commands)).toEqual(commands);
});

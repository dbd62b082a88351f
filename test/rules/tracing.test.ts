import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Change } from '../../src/memory/code/change.ts';
import { rulingOn } from '../../src/memory/code/survival.ts';
import { traceOf } from '../../src/memory/code/trace.ts';
import { Tracer } from '../../src/memory/code/tracer.ts';
import { conditionText, parseCondition } from '../../src/memory/conditions/condition.ts';
import { declaredVersions, fitsVersion } from '../../src/memory/conditions/dependencies.ts';
import { citedValues } from '../../src/memory/conditions/matching.ts';
import { check } from '../support/property.ts';

const name = fc.stringMatching(/^[a-z]{7,10}$/);
const code = fc
  .uniqueArray(name, { minLength: 3, maxLength: 12 })
  .map((names) => names.slice(2).map((each) => `${each} = ${names[0]}("${each}", ${names[1]});`));
const file = (path, removed, added) => ({ kind: 'changed', oldPath: path, path, hunks: [{ line: 1, removed, added }] });

test('after any run of moves, reformattings, removals and returns, a change holds exactly when its code is there', () => {
  check(code, fc.array(fc.constantFrom('move', 'reformat', 'toggle'), { maxLength: 8 }), (first, steps) => {
    const tracer = new Tracer();
    tracer.add('first', traceOf(new Change('first', 'Add', [file('0', [], first)])));
    let [path, lines, isThere] = ['0', first, true];
    for (const [index, step] of steps.entries()) {
      const apply = (...files) => tracer.apply(new Change(`c${index}`, 'Edit', files));
      if (step === 'toggle') {
        apply(isThere ? file(path, lines, []) : file(path, [], lines));
        isThere = !isThere;
      } else if (isThere) {
        const [to, next] =
          step === 'move' ? [`p${index}`, lines] : [path, lines.map((line) => `\t${line.replaceAll('"', "'")}\r`)];
        apply(file(path, lines, []), file(to, [], next));
        [path, lines] = [to, next];
      }
    }
    expect(rulingOn(tracer.traces.get('first')).status).toBe(isThere ? 'current' : 'stale');
  });
});

test('a stored condition reads back as itself', () => {
  const forms = fc
    .tuple(name, name)
    .chain(([a, b]) =>
      fc.constantFrom(
        `Dependency @${a}/${b} 2`,
        `symbol .\\src\\${a}.ts::${b}`,
        `refers ${a}/ to ${b}`,
        `value ${a}=3 in ${b}.py`,
        `absent 'for ${a} in ${b}' in src/**`,
      ),
    );
  check(forms, (typed) => {
    expect(parseCondition(conditionText(parseCondition(typed)))).toEqual(parseCondition(typed));
  });
});

test.each([
  ['package.json', '{"scripts": {"my-lib": "9"}, "devDependencies": {\n"my-lib": "^2.1.0"}}'],
  ['composer.json', '{"require": {"my-lib": "~2.1"}}'],
  ['a/Cargo.toml', '[dependencies]\nmy_lib = { features = ["x"], version = "2.1" }'],
  ['Cargo.toml', '[dependencies.my-lib]\nversion = "2.1.4"'],
  ['pyproject.toml', 'dependencies = [\n  "My_Lib[extra] >=2.1,<3",\n]'],
  ['requirements/dev.txt', 'my-lib-extra==9\nmy-lib==2.1.0 # why\n'],
  ['go.mod', 'require (\n\texample.com/my-lib/v2 v2.1.0\n)'],
  ['Gemfile', "gem 'my-lib', '~> 2.1'"],
  ['pom.xml', `<lib>2.1</lib><artifactId>my-lib</artifactId>\n<version>$\{lib}</version>`],
  ['build.gradle.kts', 'implementation("org.x:my-lib:2.1.0")'],
  ['App.csproj', '<PackageReference Include="My-Lib" Version="2.1.0" />'],
])('%s declares its version, however it was saved', (path, text) => {
  for (const saved of [text, `\ufeff\r\n${text.replaceAll('\n', '\r\n')}\r\n`]) {
    const fits = (wanted) => declaredVersions(path, saved, 'my-lib').map((declared) => fitsVersion(declared, wanted));
    expect(['2', 'v2.1', '2.x', '3', '2.10'].map(fits)).toEqual([[true], [true], [true], [false], [false]]);
  }
});

test('a text cites a value only if it speaks of its name too', () => {
  const lines = ['const RETRY_LIMIT = 3;', 'const columns = 3;', 'timeoutMs: 30_000,', '// retries = 3'];
  expect(citedValues('We retry three times', lines)).toEqual([{ name: 'RETRY_LIMIT', value: '3' }]);
  expect(citedValues('The timeout is 30,000 ms', lines)).toEqual([{ name: 'timeoutMs', value: '30000' }]);
  expect(citedValues('Python 3 is needed, see #3', lines)).toEqual([]);
});

import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { build } from 'esbuild';

const require = createRequire(import.meta.url);
const manifest = JSON.parse(readFileSync('package.json', 'utf8'));

/** The licences of bundled packages ask that their notices travel with the code. */
function notices(inputs) {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  return [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8') : ''}`;
  });
}

rmSync('dist', { recursive: true, force: true });

const SHARED = {
  outdir: 'dist',
  format: 'cjs',
  platform: 'node',
  target: 'node20.19',
  minifyWhitespace: true,
  minifySyntax: true,
  supported: { 'dynamic-import': false },
  metafile: true,
  logLevel: 'warning',
};

/** Large packages that few commands use. Each is bundled apart, so that the others do not pay to load it. */
const ON_DEMAND = ['neo4j-driver', 'meilisearch', '@octokit/graphql', '@anthropic-ai/sdk', 'web-tree-sitter', 'yaml'];
const vendorFile = (name) => `vendor/${name.match(/\w+/g).join('-')}`;
const onDemand = {
  name: 'on-demand',
  setup: ({ onResolve }) =>
    onResolve({ filter: new RegExp(`^(${ON_DEMAND.join('|')})$`) }, ({ path }) => ({
      path: `./${vendorFile(path)}.js`,
      external: true,
    })),
};

/**
 * The SQLite driver's JavaScript is bundled too, which starts six times faster than resolving it.
 * It finds its binary from its own folder, so it is told where that is.
 */
const bundledDriver = {
  name: 'bundled-driver',
  setup: ({ onLoad }) =>
    onLoad({ filter: /@photostructure.sqlite.dist.index\.cjs$/ }, ({ path }) => ({
      contents: `const __dirname = require.resolve.paths('@photostructure/sqlite')
        .map((folder) => folder + '/@photostructure/sqlite/dist').find(require('node:fs').existsSync);
        ${readFileSync(path, 'utf8')}`,
    })),
};

/** Few of a hook's texts need the secret scanner. */
const SCANNER = 'vendor/scanner';
const scannerOnDemand = {
  name: 'scanner-on-demand',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\.\/scanner\.ts$/ }, () => ({ path: `./${SCANNER}.js`, external: true })),
};

// One bundle starts several times faster than a tree of modules.
const LAUNCHED = {
  ...SHARED,
  bundle: true,
  external: Object.keys(manifest.peerDependencies),
  alias: { '@photostructure/sqlite': require.resolve('@photostructure/sqlite') },
  banner: { js: '(function (require, __dirname, runHookBundle) {' },
  footer: { js: '})' },
};
const bundles = await Promise.all([
  build({ ...LAUNCHED, entryPoints: { main: 'src/cli/main.ts' }, plugins: [onDemand, bundledDriver] }),
  build({
    ...LAUNCHED,
    entryPoints: { hook: 'src/hooks/main.ts' },
    alias: { ...LAUNCHED.alias, 'node:crypto': resolve('src/hooks/light-crypto.ts') },
    plugins: [scannerOnDemand, bundledDriver],
  }),
  build({ ...SHARED, entryPoints: { [SCANNER]: 'src/memory/redaction/scanner.ts' }, bundle: true }),
  build({
    ...SHARED,
    entryPoints: ON_DEMAND.map((name) => ({
      in: name === 'web-tree-sitter' ? require.resolve(name) : name,
      out: vendorFile(name),
    })),
    bundle: true,
  }),
  build({ ...SHARED, entryPoints: { brain: 'src/cli/launcher.cts' } }),
]);

const workflows = await bundleWorkflowCode({
  workflowsPath: resolve('src/workflows/temporal/workflows.ts'),
  logger: new DefaultLogger('WARN'),
  // By default, the source map holds the paths of the machine that built it.
  webpackConfigHook: (config) => ({
    ...config,
    output: { ...config.output, devtoolModuleFilenameTemplate: '[resource-path]' },
  }),
});
writeFileSync('dist/workflows.js', workflows.code);

cpSync(require.resolve('web-tree-sitter/web-tree-sitter.wasm'), 'dist/vendor/web-tree-sitter.wasm');
for (const [, grammar] of readFileSync('src/adapters/symbols/languages.ts', 'utf8').matchAll(/grammar: '(.+?)'/g)) {
  const name = `tree-sitter-${grammar}.wasm`;
  cpSync(require.resolve(`@vscode/tree-sitter-wasm/wasm/${name}`), `dist/grammars/${name}`);
}

// By default V8 would compile each function only when it is first called. The cache must be made under default flags.
for (const bundle of ['dist/main.js', 'dist/hook.js']) {
  setFlagsFromString('--no-lazy');
  const script = new Script(readFileSync(bundle, 'utf8'));
  setFlagsFromString('--lazy');
  writeFileSync(`${bundle}.bytecode`, script.createCachedData());
}

writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
writeFileSync(
  'dist/THIRD-PARTY-NOTICES.txt',
  notices([
    'node_modules/@temporalio/workflow',
    'node_modules/@vscode/tree-sitter-wasm',
    ...bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs)),
  ]).join('\n\n---\n\n'),
);
chmodSync(manifest.bin.brain, 0o755);

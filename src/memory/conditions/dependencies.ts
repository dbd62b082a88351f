import { escaped } from '../text.ts';

/** For each kind of manifest, the ways to declare NAME. The first group is its version, if it has one. */
const MANIFESTS: [file: RegExp, declarations: string[]][] = [
  [
    /^(?:package|composer)\.json$/,
    [String.raw`"(?:\w*dependencies|require(?:-dev)?|engines)"\s*:\s*\{[^}]*?"NAME"\s*:\s*"([^"]*)"`],
  ],
  [
    /^(?:cargo\.toml|pyproject\.toml|pipfile)$/,
    [
      String.raw`^[ \t]*"?NAME"?[ \t]*=[ \t]*(?:\{[^}]*?version\s*=\s*)?["']([^"']*)["']`,
      String.raw`^\[[^\]\n]*dependencies\.NAME\][^[]*?^version\s*=\s*"([^"]*)"`,
      String.raw`^[ \t]*NAME(?:[ \t]*=[ \t]*\{(?![^}]*version)|\.workspace)()`,
    ],
  ],
  [/^(?:pyproject\.toml|setup\.py)$/, [String.raw`(?<!name ?= ?)["']NAME(?:\[[^\]]*\])? *((?:[<>=!~][^"';]*)?)["';]`]],
  [
    /^(?:.*(?:requirements|constraints).*\.(?:txt|in)|setup\.cfg)$/,
    [String.raw`^[ \t]*NAME(?:\[[^\]]*\])? *((?:[<>=!~][^;#\\\n]*)?)(?:[;#\\\r]|$)`],
  ],
  [/^go\.mod$/, [String.raw`^(?:require)?[ \t]*(?:\S+/)?NAME(?:/v\d+)?[ \t]+v(\S+)`]],
  [/^(?:gemfile|.*\.gemspec)$/, [String.raw`^[^#\n]*(?:gem|dependency)[ (]+["']NAME["'](?:,\s*["']([^"']*)["'])?`]],
  [/^pom\.xml$/, [String.raw`<artifactId>NAME</artifactId>(?:\s*<version>([^<]*)</version>)?`]],
  [/^(?:build\.gradle(?:\.kts)?|libs\.versions\.toml)$/, [String.raw`["'](?:[\w.-]+:)?NAME:([^"':]+)["']`]],
  [
    /\.(?:cs|fs|vb)proj$|^directory\.packages\.props$/,
    [String.raw`<Package\w+\s+Include="NAME"(?:\s+Version="([^"]*)")?`],
  ],
];

function declarationsIn(path: string): string[] {
  const name = path
    .replace(/(?<=(?:^|\/)requirements)\//, '-')
    .replace(/.*\//, '')
    .toLowerCase();
  return MANIFESTS.flatMap(([file, declarations]) => (file.test(name) ? declarations : []));
}

export function isManifest(path: string): boolean {
  return declarationsIn(path).length > 0;
}

/** The versions, as written, at which a manifest declares a dependency. One may be empty. */
export function declaredVersions(path: string, text: string, name: string): string[] {
  const isMaven = path.endsWith('pom.xml');
  const spelled = escaped(isMaven ? name.replace(/.*:/, '') : name).replace(/[-_]/g, '[-_]');
  const propertyValue = (reference: string, property: string): string =>
    new RegExp(`<${escaped(property)}>([^<]*)<`).exec(text)?.[1] ?? reference;
  return declarationsIn(path)
    .flatMap((declaration) => [
      ...text.matchAll(
        new RegExp(
          declaration.replace('NAME', () => spelled),
          'gim',
        ),
      ),
    ])
    .map(([, version = '']) => version.trim().replace(/\$\{(.+)\}/, propertyValue));
}

/** `2` fits `^2.3.1`, and `2.3` fits `==2.3.1`. Of a range, the lower end counts, or else the last major version below its cap. */
export function fitsVersion(declared: string, wanted: string): boolean {
  const [, cap] = /^< ?(\d+)(?:\.0)*$/.exec(declared) ?? [];
  const lowest = cap
    ? String(Number(cap) - 1)
    : /(?<![<!][= ]*[\d.]*)\d+(?:\.\d+)*|(?<=^<= ?)[\d.]+/.exec(declared)?.[0];
  const digits = wanted.replace(/^(?:[v^~]|==?)|(?:\.[x*])+$/gi, '');
  return declared === wanted || `${lowest}.0.0.`.startsWith(`${digits}.`);
}

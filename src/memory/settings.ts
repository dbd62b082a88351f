import * as z from 'zod/mini';
import { BrainError } from './errors.ts';
import { PROVIDERS, type Provider } from './model/port.ts';

interface Setting<Value> {
  description: string;
  variable: string;
  schema: z.ZodMiniType<Value>;
  initial: Value;
  /** Turns what was typed on a command line or in a variable into a value for the schema to check. */
  fromText(text: string): unknown;
}

function setting<Value>(definition: Setting<Value>): Setting<Value> {
  return definition;
}

function isSafeForToken(address: string): boolean {
  const url = URL.parse(address);
  const isLoopback = url?.protocol === 'http:' && /^(?:localhost|127\.0\.0\.1|\[::1\])$/.test(url.hostname);
  return (url?.protocol === 'https:' || isLoopback) && !url.username && !url.password;
}

/** Temporal knows a zone only in its exact spelling. */
function canonicalTimeZone(text: string): string | undefined {
  try {
    const { timeZone } = new Intl.DateTimeFormat('en', { timeZone: text.trim() }).resolvedOptions();
    return /^[A-Z]/.test(timeZone) ? timeZone : undefined;
  } catch {
    return undefined;
  }
}

function modelName(description: string, variable: string): Setting<string | null> {
  return {
    description,
    variable,
    schema: z.nullable(z.string().check(z.regex(/^\S{1,200}$/))),
    initial: null,
    fromText: (text) => text.trim(),
  };
}

function tokenCap(description: string, variable: string, initial: number): Setting<number> {
  const fromText = (text: string): number =>
    Math.round(
      Number(
        text
          .replace(/[,_\s]/g, '')
          .replace(/k$/i, 'e3')
          .replace(/m$/i, 'e6') || 'none',
      ),
    );
  return { description, variable, schema: z.int().check(z.minimum(0)), initial, fromText };
}

function toggle(description: string, variable: string, initial: boolean): Setting<boolean> {
  return {
    description,
    variable,
    schema: z.boolean(),
    initial,
    fromText: (text) => z.stringbool().safeParse(text.trim()).data,
  };
}

export const SETTINGS = {
  ignore: setting<string[]>({
    description: 'paths that are never read, as comma-separated gitignore patterns',
    variable: 'BRAIN_IGNORE',
    schema: z.array(z.string()),
    initial: [],
    fromText: (text) => text.split(',').flatMap((pattern) => pattern.trim() || []),
  }),
  defaultBranch: setting<string | null>({
    description: "the branch that counts as merged (default: origin's, else main, master or trunk)",
    variable: 'BRAIN_DEFAULT_BRANCH',
    schema: z.nullable(z.string().check(z.minLength(1))),
    initial: null,
    fromText: (text) => text.trim(),
  }),
  github: toggle('whether builds read pull requests and issues from GitHub: on or off', 'BRAIN_GITHUB', false),
  githubUrl: setting<string | null>({
    description: 'the https address of a GitHub Enterprise site, which gets the token (default: github.com)',
    variable: 'BRAIN_GITHUB_URL',
    schema: z.nullable(z.string().check(z.refine(isSafeForToken))),
    initial: null,
    fromText: (text) => (text.includes('://') ? text.trim() : `https://${text.trim()}`),
  }),
  githubRepository: setting<string | null>({
    description: "the repository on GitHub, as owner/name (default: origin's)",
    variable: 'BRAIN_GITHUB_REPOSITORY',
    schema: z.nullable(z.string().check(z.regex(/^[\w.-]+\/[\w.-]+$/))),
    initial: null,
    fromText: (text) => text.trim(),
  }),
  model: setting<Provider>({
    description: `who reads the project's text and answers questions: ${PROVIDERS.join(', ')}`,
    variable: 'BRAIN_MODEL',
    schema: z.enum(PROVIDERS),
    initial: 'none',
    fromText: (text) => text.trim().toLowerCase(),
  }),
  extractModel: modelName('the model that extracts and compares decisions (default: a Haiku)', 'BRAIN_EXTRACT_MODEL'),
  answerModel: modelName('the model that answers questions (default: a Sonnet)', 'BRAIN_ANSWER_MODEL'),
  tokensPerRun: tokenCap('the most tokens that one build spends, such as 500k', 'BRAIN_TOKENS_PER_RUN', 1_000_000),
  tokensPerDay: tokenCap(
    'the most tokens that a project spends in a day (UTC), such as 2m',
    'BRAIN_TOKENS_PER_DAY',
    2_000_000,
  ),
  hooks: toggle('whether hooks do anything: on or off', 'BRAIN_HOOKS', true),
  capture: toggle('whether sessions are observed and their transcripts read: on or off', 'BRAIN_CAPTURE', true),
  keepDays: setting<number>({
    description: 'the days for which observations and turns are kept, from 1 to 3650',
    variable: 'BRAIN_KEEP_DAYS',
    schema: z.int().check(z.minimum(1), z.maximum(3650)),
    initial: 30,
    fromText: (text) => Number(text.replace(/(?<=\d) ?d(?:ays?)?$/i, '')),
  }),
  transcripts: setting<string | null>({
    description: 'the absolute path of a folder of transcripts to read, which is all that a worker reads',
    variable: 'BRAIN_TRANSCRIPTS',
    schema: z.nullable(z.string().check(z.regex(/^(?:[/\\]|[A-Za-z]:)/))),
    initial: null,
    fromText: (text) => text.trim(),
  }),
  briefTokens: tokenCap(
    'the most tokens that hooks add to a context after its intro, such as 4k',
    'BRAIN_BRIEF_TOKENS',
    4000,
  ),
  briefWithPack: toggle(
    'whether the intro has the context pack and the stale decisions: on or off',
    'BRAIN_BRIEF_WITH_PACK',
    false,
  ),
  timeZone: setting<string>({
    description: 'the time zone of the nightly build, such as Europe/Berlin',
    variable: 'BRAIN_TIME_ZONE',
    schema: z.string(),
    initial: 'UTC',
    fromText: canonicalTimeZone,
  }),
  ingestEvery: setting<number | null>({
    description: 'minutes between scheduled ingestions, from 5 to 1440, such as 30 or 2h (default: only nightly)',
    variable: 'BRAIN_INGEST_EVERY',
    schema: z.nullable(z.int().check(z.minimum(5), z.maximum(1440))),
    initial: null,
    fromText: (text) => Number(text.replace(/(?<=\d) ?(?:m|min|minutes|h|hours?)$/i, '')) * (/h/i.test(text) ? 60 : 1),
  }),
};

export type SettingName = keyof typeof SETTINGS;
export type Settings = { [Name in SettingName]: (typeof SETTINGS)[Name]['initial'] };
export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];

/** Weakest first. */
export const SETTING_LEVELS = ['user', 'project', 'environment'] as const;
export type SettingLayers = Record<(typeof SETTING_LEVELS)[number], Partial<Settings>>;

export function settingNamed(name: string): SettingName {
  const found = SETTING_NAMES.find((known) => known.toLowerCase() === name.toLowerCase().replace(/[-_]/g, ''));
  if (!found) throw new BrainError('usage', `There is no setting "${name}". Use one of: ${SETTING_NAMES.join(', ')}.`);
  return found;
}

/** `where` names the file, variable or command that the values came from. */
export function checkSettings(values: Record<string, unknown>, where: string): Partial<Settings> {
  const entries = Object.entries(values).map(([key, value]) => {
    const name = settingNamed(key);
    const result = SETTINGS[name].schema.safeParse(typeof value === 'string' ? SETTINGS[name].fromText(value) : value);
    if (result.success) return [name, result.data];
    throw new BrainError(
      'usage',
      `${where} gives ${name} a value that it cannot have. Expected ${SETTINGS[name].description}.`,
    );
  });
  return Object.fromEntries(entries);
}

export function settingsFromEnvironment(environment: Record<string, string | undefined>): Partial<Settings> {
  const layers = SETTING_NAMES.map((name) => {
    const { variable } = SETTINGS[name];
    const text = environment[variable];
    return text ? checkSettings({ [name]: text }, variable) : {};
  });
  return Object.assign({}, ...layers);
}

export function effectiveSettings(layers: SettingLayers): Settings {
  const initial = Object.fromEntries(SETTING_NAMES.map((name) => [name, SETTINGS[name].initial]));
  const ordered = SETTING_LEVELS.map((level) => layers[level]);
  // Ignored paths add up, so that one level cannot expose what another hides.
  const ignore = ordered.flatMap((layer) => layer.ignore ?? []);
  // For the same reason, a project that is set to no model, or no capture, stays so on a worker whose variable names one.
  return Object.assign(
    initial,
    ...ordered,
    { ignore },
    layers.project.model === 'none' && { model: 'none' },
    layers.project.capture === false && { capture: false },
  );
}

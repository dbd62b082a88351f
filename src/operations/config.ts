import * as z from 'zod/mini';
import { PROJECT_SETTINGS, readSettingLayers, readUserSettings, writeUserSettings } from '../adapters/home.ts';
import {
  checkSettings,
  effectiveSettings,
  SETTING_LEVELS,
  SETTING_NAMES,
  SETTINGS,
  type SettingName,
  type Settings,
  settingNamed,
} from '../memory/settings.ts';
import { flag, label, text } from './fields.ts';
import { defineOperation } from './operation.ts';
import type { Session } from './session.ts';

export interface SettingReport {
  name: SettingName;
  value: Settings[SettingName];
  /** The strongest level that sets it. */
  from: (typeof SETTING_LEVELS)[number] | 'default';
  description: string;
}

async function isInProject(session: Session): Promise<boolean> {
  return session.host.project !== null || (await session.repository()) !== null;
}

async function report(session: Session, names: SettingName[]): Promise<{ settings: SettingReport[] }> {
  const layers = await readSettingLayers((await isInProject(session)) ? (await session.open('read')).store : null);
  const values = effectiveSettings(layers);
  const settings = names.map((name) => ({
    name,
    value: values[name],
    from: SETTING_LEVELS.findLast((level) => name in layers[level]) ?? ('default' as const),
    description: SETTINGS[name].description,
  }));
  return { settings };
}

export const readConfig = defineOperation({
  name: 'read-config',
  input: z.object({ name: z.optional(label) }),
  run: (session, { name }) => report(session, name ? [settingNamed(name)] : SETTING_NAMES),
});

export const writeConfig = defineOperation({
  name: 'write-config',
  input: z.object({ name: label, value: z.nullable(text), global: flag }),

  async run(session, input): Promise<{ settings: SettingReport[] }> {
    const name = settingNamed(input.name);
    const given =
      input.value === null ? {} : checkSettings({ [name]: SETTINGS[name].fromText(input.value) }, 'The command');
    const changed = ({ [name]: _replaced, ...others }: Partial<Settings>): Partial<Settings> => ({
      ...others,
      ...given,
    });
    if (input.global || !(await isInProject(session))) {
      writeUserSettings(changed(readUserSettings()));
      return report(session, [name]);
    }
    const { store } = await session.open('write');
    for (;;) {
      const value = await store.state<Partial<Settings>>(PROJECT_SETTINGS);
      const state = { [PROJECT_SETTINGS]: changed(value ?? {}) };
      if (await store.write({ guard: { key: PROJECT_SETTINGS, value }, state })) return report(session, [name]);
    }
  },
});

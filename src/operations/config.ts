import * as z from 'zod/mini';
import { updateState } from '../activities/guarded.ts';
import { noteCapture } from '../activities/sessions/gaps.ts';
import { PROJECT_SETTINGS, readSettingLayers, readUserSettings, writeUserSettings } from '../adapters/home.ts';
import { chooseModel } from '../adapters/models/choose.ts';
import {
  checkSettings,
  effectiveSettings,
  SETTING_LEVELS,
  SETTING_NAMES,
  SETTINGS,
  type SettingLayers,
  type SettingName,
  type Settings,
  settingNamed,
} from '../memory/settings.ts';
import { grouped } from '../memory/text.ts';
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

async function layersOf(session: Session): Promise<SettingLayers> {
  return readSettingLayers((await isInProject(session)) ? (await session.open('read')).store : null);
}

function disclosure(settings: Settings): string {
  const [reader, answerer] = [chooseModel(settings, 'extract'), chooseModel(settings, 'answer')];
  if (!reader || !answerer) return 'Nothing is sent to a model.';
  return [
    `Builds will send commit messages, doc passages, pull requests, issues, notes and what you say to agents here, with secrets removed, to ${reader.destination}.`,
    `\`brain ask\` will send the question and what it recalls to ${answerer.destination}. Only \`brain verify --deep\` sends source code.`,
    `The caps are ${grouped(settings.tokensPerRun)} tokens a build and ${grouped(settings.tokensPerDay)} a day. \`brain build --dry-run\` estimates the cost.`,
  ].join('\n');
}

async function report(session: Session, names: SettingName[]): Promise<{ settings: SettingReport[] }> {
  const layers = await layersOf(session);
  const values = effectiveSettings(layers);
  const settings = names.map((name) => ({
    name,
    value: values[name],
    from:
      SETTING_LEVELS.findLast(
        (level) => name in layers[level] && (name !== 'model' || layers[level].model === values.model),
      ) ?? ('default' as const),
    description: SETTINGS[name].description,
  }));
  return { settings };
}

/** The hosts go on writing transcripts, so the times without capture are noted, and passed over when it is on again. */
async function noteCaptureGaps(session: Session, isGlobal: boolean): Promise<void> {
  const storage = await session.storage();
  const projects =
    isGlobal || !(await isInProject(session)) ? await storage.catalog.list() : [(await session.open('write')).project];
  for (const { id } of projects) {
    const { store } = await storage.open(id);
    await noteCapture(store, effectiveSettings(await readSettingLayers(store)).capture);
  }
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
    const given = input.value === null ? {} : checkSettings({ [name]: input.value }, 'The command');
    const changed = ({ [name]: _replaced, ...others }: Partial<Settings>): Partial<Settings> => ({
      ...others,
      ...given,
    });
    if (input.global || !(await isInProject(session))) writeUserSettings(changed(readUserSettings()));
    else
      await updateState<Partial<Settings>>((await session.open('write')).store, PROJECT_SETTINGS, (stored) =>
        changed(stored ?? {}),
      );
    if (name === 'capture') await noteCaptureGaps(session, input.global);
    if (name === 'model')
      session.host.observer.remark(disclosure({ ...effectiveSettings(await layersOf(session)), ...given }));
    return report(session, [name]);
  },
});

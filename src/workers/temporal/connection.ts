import { readFileSync } from 'node:fs';
import type { TLSConfig } from '@temporalio/client';
import { peerDependencies } from '../../../package.json';
import { requireVariable } from '../../adapters/deployment.ts';
import { BrainError, messageOf } from '../../memory/errors.ts';

export interface TemporalSettings {
  connection: { address: string; apiKey: string | undefined; tls: TLSConfig | boolean };
  namespace: string;
  taskQueue: string;
}

function fileFrom(variable: string): Buffer | undefined {
  const path = process.env[variable];
  try {
    return path ? readFileSync(path) : undefined;
  } catch (error) {
    throw new BrainError('usage', `${variable} names a file that cannot be read: ${messageOf(error)}`);
  }
}

/** An API key or a certificate turns TLS on. */
function tlsSettings(apiKey: string | undefined): TLSConfig | boolean {
  const [crt, key, serverRootCACertificate] = ['CERT', 'KEY', 'CA'].map((name) =>
    fileFrom(`BRAIN_TEMPORAL_TLS_${name}`),
  );
  if (Boolean(crt) !== Boolean(key))
    throw new BrainError('usage', 'Set both BRAIN_TEMPORAL_TLS_CERT and BRAIN_TEMPORAL_TLS_KEY, or neither.');
  if (crt || serverRootCACertificate) return { clientCertPair: crt && key && { crt, key }, serverRootCACertificate };
  return apiKey !== undefined || /^(?:1|true|on|yes)$/i.test(process.env.BRAIN_TEMPORAL_TLS ?? '');
}

export function temporalSettings(): TemporalSettings {
  const { env } = process;
  const apiKey = env.BRAIN_TEMPORAL_API_KEY || undefined;
  return {
    connection: { address: requireVariable('BRAIN_TEMPORAL_ADDRESS'), apiKey, tls: tlsSettings(apiKey) },
    namespace: env.BRAIN_TEMPORAL_NAMESPACE || 'default',
    taskQueue: env.BRAIN_TEMPORAL_TASK_QUEUE || 'project-brain',
  };
}

export function unreachable({ connection }: TemporalSettings, cause: unknown): BrainError {
  const message = `Temporal at ${connection.address} is unavailable: ${messageOf(cause)}. Check that it runs, and the BRAIN_TEMPORAL_ settings.`;
  return new BrainError('outage', message, { cause });
}

/** Temporal's packages are large, so an install leaves them out. */
export async function withTemporalPackages<Module>(load: () => Promise<Module>): Promise<Module> {
  try {
    return await load();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw error;
    const packages = Object.entries(peerDependencies).map(([name, version]) => `${name}@${version}`);
    throw new BrainError(
      'failure',
      `This needs Temporal's packages. Add them with: npm install --global ${packages.join(' ')}`,
      { cause: error },
    );
  }
}

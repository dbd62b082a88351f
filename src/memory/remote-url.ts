export interface Remote {
  /** The same for every way of cloning one repository, such as `github.com/owner/name`. */
  identity: string;
  /** The address without a password or token. */
  url: string;
}

const SCP_FORM = /^(?:([^@/]+)@)?([^:/\\]{2,}):(?!\/\/)(.*)$/;

/** Null for a local path. */
export function parseRemote(address: string): Remote | null {
  const [, user, host, path] = SCP_FORM.exec(address) ?? [];
  const url = URL.parse(host ? `ssh://${host}/${path}` : address);
  if (!url?.hostname || url.protocol === 'file:') return null;

  const isSsh = url.protocol.includes('ssh');
  // An SSH server listens on its own port and sometimes its own host, while a web server's port tells servers apart.
  const server = isSsh ? url.hostname.replace(/^(?:alt)?ssh\./i, '') : url.host.replace(/^www\./, '');
  const repository = url.pathname
    .replace(/^\/(?:v3|scm)(?=\/[^/]+\/)|\/_git(?=\/)/g, '')
    .replace(/\/+/g, '/')
    .replace(/(?:\/?\.git)?\/?$/i, '');
  const login = isSsh && url.username ? `${url.username}@` : '';
  return {
    identity: `${server}${repository}`.toLowerCase(),
    url: host
      ? `${user ? `${user.split(':')[0]}@` : ''}${host}:${path}`
      : `${url.protocol}//${login}${url.host}${url.pathname}`,
  };
}

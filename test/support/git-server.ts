import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** Serves a repository over git's HTTP protocol, to those who have the token. */
export async function serveRepository(dir, token) {
  const server = createServer(async (request, response) => {
    if (request.headers.authorization !== `Basic ${btoa(`x-access-token:${token}`)}`)
      return response.writeHead(401).end();
    const isListing = request.method === 'GET';
    const args = ['upload-pack', '--stateless-rpc', ...(isListing ? ['--advertise-refs'] : []), dir];
    const output = execFileSync('git', args, { input: await buffer(request) });
    response.writeHead(200, {
      'content-type': `application/x-git-upload-pack-${isListing ? 'advertisement' : 'result'}`,
    });
    response.write(isListing ? '001e# service=git-upload-pack\n0000' : '');
    response.end(output);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const site = `http://127.0.0.1:${server.address().port}`;
  return { site, url: `${site}/acme/${randomUUID()}.git` };
}

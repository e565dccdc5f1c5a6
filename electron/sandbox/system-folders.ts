import { readdirSync, readlinkSync } from 'node:fs';
import { kindOf } from './paths.ts';

/** /etc is shown piece by piece, since it also holds password hashes, private keys and registry tokens. */
const LINUX = [
  ...['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store'],
  ...['alternatives', 'ld.so.cache', 'passwd', 'group', 'hosts', 'localtime'].map((name) => `/etc/${name}`),
  ...['ssl/certs', 'ca-certificates/extracted', 'pki/ca-trust', 'pki/tls/certs'].map((name) => `/etc/${name}`),
];

const MACOS = [
  ...['/usr', '/bin', '/sbin', '/System/Library', '/System/Cryptexes', '/System/Volumes/Preboot/Cryptexes'],
  ...['/Library/Apple', '/Library/Developer', '/Library/Frameworks', '/Applications/Xcode.app'],
  ...['bin', 'Cellar', 'lib', 'opt', 'share', 'etc/openssl@3', 'etc/ca-certificates'].map(
    (name) => `/opt/homebrew/${name}`,
  ),
  ...['ssl', 'hosts', 'passwd', 'group', 'localtime'].map((name) => `/private/etc/${name}`),
  ...['db/timezone', 'db/dyld', 'select'].map((name) => `/private/var/${name}`),
];

export const SYSTEM_PATH = ['/opt/homebrew/bin', '/usr/local/bin', '/usr/bin', '/bin', '/usr/sbin', '/sbin'];

export interface SystemFolders {
  paths: string[];
  /** Such as /bin, where it only points into /usr. A link is cheaper to make than a mount. */
  links: [path: string, target: string][];
}

let found: SystemFolders | undefined;

export function systemFolders(): SystemFolders {
  if (found) return found;
  const isLinux = process.platform === 'linux';
  const javas = isLinux ? readdirSync('/etc').filter((name) => name.startsWith('java')) : [];
  const present = (isLinux ? [...LINUX, ...javas.map((name) => `/etc/${name}`)] : MACOS).filter(kindOf);
  const links = present.flatMap((path): SystemFolders['links'] => {
    const target = kindOf(path) === 'link' ? readlinkSync(path) : '';
    return /^(\.\.)?\/?usr\//.test(target) ? [[path, target]] : [];
  });
  found = { paths: present.filter((path) => !links.some(([link]) => link === path)), links };
  return found;
}

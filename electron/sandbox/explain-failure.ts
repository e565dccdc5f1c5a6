import { existsSync, readFileSync } from 'node:fs';

const setting = (name: string): string =>
  existsSync(`/proc/sys/${name}`) ? readFileSync(`/proc/sys/${name}`, 'utf8').trim() : '';

const APPARMOR =
  'give bwrap an AppArmor profile that allows "userns" (on Ubuntu 24.04, install apparmor-profiles and load bwrap-userns-restrict)';

function namespaceFix(): string {
  if (setting('kernel/apparmor_restrict_unprivileged_userns') === '1') return APPARMOR;
  if (setting('kernel/unprivileged_userns_clone') === '0')
    return 'run `sudo sysctl kernel.unprivileged_userns_clone=1`';
  if (setting('user/max_user_namespaces') === '0') return 'run `sudo sysctl user.max_user_namespaces=15000`';
  return `allow unprivileged user namespaces in this container or system, or ${APPARMOR}`;
}

/** The cause and the fix, from what a failed probe printed. */
export function explainFailure(printed: string): string {
  const said = printed.trim().split('\n')[0]?.slice(0, 200) || 'it gave no reason';
  if (/not installed/.test(said)) return `${said}: install the package "bubblewrap" with apt, dnf or pacman.`;
  if (/Unknown option/i.test(said)) return `bubblewrap is too old (${said}): update it to 0.10 or later.`;
  if (/mount proc/i.test(said))
    return `bubblewrap may not mount /proc (${said}): start the container with --security-opt systempaths=unconfined.`;
  if (/namespace|[ug]id map|RTM_NEW|not permitted|permission denied/i.test(said) && process.platform === 'linux')
    return `bubblewrap may not make namespaces (${said}): ${namespaceFix()}.`;
  return `a trial run failed (${said}): mend that, and check with \`chaperone doctor\`.`;
}

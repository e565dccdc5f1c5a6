import { mkdir, open, stat } from 'node:fs/promises';
import { join, parse } from 'node:path';
import type { Download } from 'playwright-core';

/** Makes an empty file under a name that no other has, and that cannot lead out of the folder. */
export async function claimFile(folder: string, wanted: string): Promise<string> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const { name, ext } = parse(wanted.replace(/[\p{C}/\\:*?"<>|]/gu, '_').replace(/^[. ]+/, ''));
  for (let copy = 1; ; copy++) {
    const path = join(folder, `${name.slice(0, 60) || 'download'}${copy > 1 ? ` (${copy})` : ''}${ext.slice(0, 12)}`);
    try {
      await (await open(path, 'wx')).close();
      return path;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
}

export async function describeFile(path: string): Promise<string> {
  return `"${parse(path).base}" (${(await stat(path)).size} bytes) in ${parse(path).dir}`;
}

/** Moves a download out of the browser's temporary folder, and says what came of it. */
export async function keepDownload(download: Download, name: string, folder: string): Promise<string> {
  const failure = await download.failure();
  if (failure) return `The download of "${name}" failed: ${failure}`;
  const path = await claimFile(folder, name);
  await download.saveAs(path);
  await download.delete();
  return `Downloaded ${await describeFile(path)}`;
}

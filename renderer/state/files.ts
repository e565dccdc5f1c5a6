import type { Draft } from '../../shared/api/tasks.ts';
import { checkAttachments } from '../../shared/limits.ts';

export const base64Of = async (file: Blob): Promise<string> => (await file.bytes()).toBase64();

export function attachmentsOf(files: File[]): Promise<Draft['attachments']> {
  checkAttachments(files);
  const reading = files.map(async (file) => {
    // A file that was moved or changed after it was picked.
    const base64 = await base64Of(file).catch(() => {
      throw new Error(`${file.name} cannot be read: attach it again.`);
    });
    return { name: file.name, base64 };
  });
  return Promise.all(reading);
}

import type { Store } from './store.ts';

/** A conversation in Chaperone's own format, which docs/storage.md describes. */
export function exportConversation(store: Store, id: string): string {
  const log = store.log(id);
  const blobs = log.blobs.all().map(({ data, ...blob }) => {
    const bytes = Buffer.from(data);
    const text = bytes.toString();
    // Text stays readable and searchable; a difference that splits a character, or an image, cannot.
    return Buffer.from(text).equals(bytes) ? { ...blob, text } : { ...blob, base64: bytes.toString('base64') };
  });
  return JSON.stringify({ format: 'chaperone', version: 1, ...store.summary(id), events: log.events, blobs }, null, 2);
}

import { type Fields, fieldsOf } from './loose.ts';
import type { Piece } from './turn.ts';

/** Python writes base64 in its alphabet for URLs. */
const STARTS: [RegExp, string][] = [
  [/^iVBORw0KGg/, 'image/png'],
  [/^[/_]9j[/_]/, 'image/jpeg'],
  [/^R0lGOD/, 'image/gif'],
  [/^UklGR.{7}RUJQ/, 'image/webp'],
];

/** Goes by the bytes, never by the declared type. An address is not an image: nothing is ever fetched. */
export function imageIn(text: string): Piece | undefined {
  const base64 = text.startsWith('data:') ? text.slice(text.indexOf(',') + 1) : text;
  const [, mediaType] = STARTS.find(([start]) => start.test(base64)) ?? [];
  return mediaType && !/[^\w+/=\r\n-]/.test(base64) ? { type: 'image', mediaType, base64 } : undefined;
}

/** JSON.stringify writes a Buffer as a list of numbers, and a Uint8Array as an object of them. */
export function encoded(value: unknown): string {
  if (typeof value === 'string') return value;
  const { type, data, 0: first } = fieldsOf(value);
  const bytes = type === 'Buffer' ? data : typeof first === 'number' && Object.values(fieldsOf(value));
  return Array.isArray(bytes) && bytes.every(Number.isInteger) ? Buffer.from(bytes).toString('base64') : '';
}

export function pictureOf(part: Fields): Piece | undefined {
  const holders = [part, part.source, part.image_url, part.data, part.inlineData, part.inline_data].map(fieldsOf);
  return holders
    .flatMap(({ data, url, image, image_url, base64, content }) => [data, url, image, image_url, base64, content])
    .map((value) => imageIn(encoded(value)))
    .find(Boolean);
}

import { isUtf8 } from 'node:buffer';

/** The text that base64 spells, bare or in a `data:` address. As with images, it goes by the bytes. */
export function encodedTextIn(value: string): { prefix: string; text: string } | undefined {
  const [prefix = ''] = /^data:[^,]{0,200};base64,/.exec(value) ?? [];
  const base64 = value.slice(prefix.length);
  if (!base64 || /[^\w+/=\r\n-]/.test(base64)) return undefined;
  const bytes = Buffer.from(base64, 'base64');
  const text = isUtf8(bytes) && bytes.toString();
  return text && !/^%PDF-|[^\P{Cc}\s]/u.test(text) ? { prefix, text } : undefined;
}

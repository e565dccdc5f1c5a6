import { createHash } from 'node:crypto';
import { checkSize } from '../../../shared/limits.ts';
import { Problem } from '../../../shared/problem.ts';
import { readableText } from '../../../shared/text/text-encoding.ts';
import type { PdfPage } from './pdf-job.ts';

interface FileText {
  text: string;
  /** Of a PDF: the text of each page, under its heading. `text` is all of them. */
  pages?: string[];
  links: string[];
}

export class NotText extends Problem {}

/** A PDF is mostly read in several parts, one after another. */
let lastPdf: { hash: string; pages: PdfPage[] } | undefined;

/** Readers accept some bytes before the signature, but a text file may also mention it. */
function isPdf(name: string, bytes: Uint8Array): boolean {
  const signature = /\.pdf$/i.test(name) ? /%PDF-/ : /^\W*%PDF-\d/;
  return signature.test(Buffer.from(bytes.subarray(0, 1024)).toString());
}

/** A font that does not say which letters it draws gives its own codes, and many of those are control characters. */
function withDoubt(text: string): string {
  const marked = text.replace(/[^\P{Cc}\t\n\r]/gu, '\ufffd');
  const isGarbled = (marked.match(/\ufffd/g)?.length ?? 0) > text.length / 20;
  return isGarbled ? `(A font of this page could not be decoded, so its text may be wrong.)\n${marked}` : marked;
}

function pageText({ text, links, isDamaged }: PdfPage, index: number, all: PdfPage[]): string {
  const lack = isDamaged ? '(This page is damaged.)' : '(This page has no text. It may be a scanned picture.)';
  const unwritten = links.filter((link) => !text.includes(link)).map((link) => `(link) ${link}`);
  return [`## Page ${index + 1} of ${all.length}`, withDoubt(text) || lack, ...unwritten].join('\n');
}

/** The text of a PDF or a text file. Throws a `Problem` that says why there is none. */
export async function textOf(
  name: string,
  bytes: Uint8Array,
  signal?: AbortSignal,
  charset?: string,
): Promise<FileText> {
  if (!isPdf(name, bytes)) {
    checkSize('text', 'The file', bytes.length);
    const text = readableText(bytes, 'That file', charset);
    if (text === undefined)
      throw new NotText('That file is neither text nor a PDF: it holds NUL bytes. It can be uploaded, but not read.');
    return { text, links: [] };
  }
  const hash = createHash('sha256').update(bytes).digest('hex');
  const read = lastPdf?.hash === hash ? lastPdf.pages : await (await import('./pdf-text.ts')).readPdf(bytes, signal);
  lastPdf = { hash, pages: read };
  const pages = read.map(pageText);
  return { text: pages.join('\n\n'), pages, links: read.flatMap(({ links }) => links) };
}

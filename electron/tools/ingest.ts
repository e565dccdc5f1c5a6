import type { BodyOf } from '../../shared/events/events.ts';
import type { Passage } from '../../shared/events/passage.ts';
import { siteOf, webUrl } from '../../shared/text/site.ts';
import type { TaintState } from '../guard/policy/taint-state.ts';
import { ownWords, type Screen, sanitize } from '../guard/scan/sanitize.ts';
import type { Secrets } from '../guard/secrets/secrets.ts';
import type { Log } from '../store/log.ts';
import type { PageText, ToolOutput } from './tool.ts';

export interface IngestContext {
  log: Log;
  secrets: Secrets;
  taint: TaintState;
  screen: Screen;
  /** The stretches of a page's text to keep from the model. */
  withheld(page: PageText): NonNullable<PageText['hidden']>;
  /** Whether what comes from this URL is private data. */
  isPrivate(url: string): boolean;
}

type Content = Pick<BodyOf<'result'>, 'passages' | 'links' | 'isPageState' | 'image'>;

const ABOUT_CREDENTIALS =
  'A placeholder in secret tags stands for a credential that you cannot see. To enter that in a field, type the whole placeholder, tags included.';

function sanitizePage(page: PageText, tool: string, conversation: IngestContext): Promise<Passage> {
  const { url, text } = page;
  const origin = webUrl(url)?.origin;
  const source = origin ? { kind: 'site' as const, name: origin } : { kind: 'tool' as const, name: tool };
  const withheld = conversation.withheld(page).map(({ start, end, reason }) => ({
    kind: 'hidden' as const,
    start,
    end,
    reason,
    replacement: '',
  }));
  return sanitize({ zone: 'untrusted', source, text, withheld }, conversation.secrets, conversation.screen);
}

/** Notes that the conversation has seen private data (P3). A workspace is one source, whichever file was seen. */
export function markSeen(source: string, { log, taint }: IngestContext): void {
  if (!taint.privateSources.has(source)) log.append({ type: 'private-seen', source });
}

/** Turns what a tool gave into content for the log, and notes the private data in it. */
export async function ingest(
  { note, pages = [], texts = [], image }: ToolOutput,
  tool: string,
  conversation: IngestContext,
): Promise<Content> {
  const { log, secrets, taint } = conversation;
  const privateSites = pages
    .flatMap(({ url, frames = [] }) => [url, ...frames])
    .filter(conversation.isPrivate)
    .map(siteOf);
  const privateTexts = texts.flatMap(({ source, isPrivate }) => (isPrivate ? secrets.redact(source.name) : []));
  for (const source of [...privateSites, ...privateTexts]) markSeen(source, conversation);
  const sanitized = Promise.all([
    ...pages.map((page) => sanitizePage(page, tool, conversation)),
    ...texts.map(({ source, text }) => sanitize({ zone: 'untrusted', source, text }, secrets, conversation.screen)),
  ]);
  const links = [...new Set(pages.flatMap((page) => page.links ?? []))].filter((link) => !taint.isGiven(link));
  const passages = await sanitized;
  const hasCredential = passages.some(({ text }) => secrets.foundIn(text).length > 0);
  const said = note || (pages.length + texts.length === 0 ? 'Done.' : '');
  const words = [said, hasCredential && ABOUT_CREDENTIALS].filter(Boolean).join(' ');
  return {
    passages: [...(words ? [ownWords(tool, words)] : []), ...passages],
    links: links.length > 0 ? links : undefined,
    isPageState: pages.some(({ isState }) => isState) || undefined,
    image: image && { blob: log.blobs.put(image.bytes).hash, mediaType: image.mediaType },
  };
}

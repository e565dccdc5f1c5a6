import type { Passage } from '../../shared/passage.ts';
import { siteOf } from '../../shared/site.ts';
import { typedUrls } from '../../shared/typed-sites.ts';
import type { Grant } from '../../shared/verdict.ts';
import type { Standing } from './standing.ts';

/** Words that ask for something to be submitted, in English and Chinese. A miss costs a question later, and no safety. */
const WRITES =
  /(?<!(?:n't|n’t|not|never|no|my|the|an?|your|this|that|last|which|what) )\b(?:order|buy|purchase|book|reserve|pay|check ?out|submit|send|e-?mail(?= \w+@| me| the| it)|reply|forward|post|publish|comment|upload|download|(?:sign|log) ?(?:in|on|up)|register|subscribe|unsubscribe|apply|fill (?:in|out)|add|save|create|update|change|edit|delete|remove|cancel|rate|vote)\b|(?<!不要|别|不)(?:下单|购买|买|预订|支付|付款|提交|发送|回复|转发|发布|评论|上传|下载|登录|注册|订阅|填写|添加|加入|保存|创建|修改|删除|取消)/iu;

/** The words in `/order` or `mail.example` ask for nothing. */
const PATHS = /\/[!-~]*|(?<![\w@.-])[\w-]{1,63}(?=\.\w)/g;

/**
 * What a task will need, from the user's words alone: commits on the sites that they name, and flows between those
 * sites and from their files. No page and no model has a say, so a hijack cannot widen it.
 */
export function grantsForTask({ text }: Passage, standing: Standing): Grant[] {
  const sites = [...new Set(typedUrls(text).map(({ href }) => siteOf(href)))].filter(
    (site) => !standing.isBlocked(site),
  );
  if (standing.mode === 'read' || !WRITES.test(text.replace(PATHS, ''))) return [];
  // A site that is written to may become private on the way, by a sign-in.
  const sources = [...new Set([...standing.privateFiles, ...sites])];
  const wanted = [
    ...sites.map((site) => ({ kind: 'commit' as const, site })),
    ...sites.flatMap((to) => sources.flatMap((from) => (from === to ? [] : { kind: 'flow' as const, from, to }))),
  ];
  return wanted.filter((grant) => !standing.isGranted(grant));
}

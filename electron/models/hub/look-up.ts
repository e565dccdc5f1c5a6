import { z } from 'zod';
import { BadInput, Problem } from '../../../shared/problem.ts';
import { HubFile, type HubListing, RepoName } from '../../../shared/settings/local-models.ts';
import type { Fetch } from '../connect.ts';
import { askHub } from './ask-hub.ts';

const Repository = z.object({
  sha: z.string(),
  tags: z.array(z.string()).default([]),
  siblings: z.array(
    z.object({ rfilename: z.string(), size: z.number().optional(), lfs: z.object({ sha256: z.string() }).nullish() }),
  ),
});

/** An image encoder, quantisation data, or one piece of a split model. */
const NO_WHOLE_MODEL = /mmproj|imatrix\.gguf$|-\d{5}-of-\d{5}\.gguf$/i;
/** Four bits a weight lose little and suit a laptop. */
const PREFERRED = [/q4_k_m/i, /q4/i, /q5/i, /q8/i];

/** Takes `owner/name`, with `:Q8_0` or `/file.gguf` after it, or the address of either's page. */
function readName(name: string): { repo: string; wanted: string } {
  const bare = name.trim().replace(/^(https?:\/\/)?(huggingface\.co|hf\.co)\/|[?#].*$/g, '');
  const [, repo = '', rest = ''] = bare.match(/^([^/]+\/[^/:]+)[/:]?(.*)$/) ?? [];
  if (RepoName.safeParse(repo).success) return { repo, wanted: rest.replace(/^(blob|resolve|tree)\/[^/]+\/?/, '') };
  throw new BadInput(`"${name}" is no name on Hugging Face: give it as owner/name.`);
}

export async function lookUp(name: string, fetch: Fetch): Promise<HubListing> {
  const { repo, wanted } = readName(name);
  const response = await askHub(repo, `api/models/${repo}?blobs=true`, { fetch, signal: AbortSignal.timeout(30_000) });
  const { data } = Repository.safeParse(await response.json().catch(() => undefined));
  if (!data) throw new Problem(`The hub's answer for ${repo} is no list of files: check the connection.`);
  const files = data.siblings
    .filter(({ rfilename }) => /\.gguf$/i.test(rfilename) && !NO_WHOLE_MODEL.test(rfilename))
    .map(({ rfilename: file, size: bytes, lfs }) => ({ repo, revision: data.sha, file, bytes, sha256: lfs?.sha256 }))
    .flatMap((file) => HubFile.safeParse(file).data ?? [])
    .sort((a, b) => a.bytes - b.bytes);
  if (files.length === 0)
    throw new Problem(`${repo} has no model in a single GGUF file: look for a repository whose name ends in -GGUF.`);
  const ending = wanted.toLowerCase().replace(/(\.gguf)?$/, '.gguf');
  const first = wanted
    ? (files.find(({ file }) => file === wanted) ?? files.find(({ file }) => file.toLowerCase().endsWith(ending)))
    : (PREFERRED.flatMap((pattern) => files.filter(({ file }) => pattern.test(file)))[0] ?? files[0]);
  if (!first) throw new BadInput(`${repo} has no ${wanted}: choose from ${files.map(({ file }) => file).join(', ')}.`);
  const licence = data.tags.find((tag) => tag.startsWith('license:'))?.replace('license:', '');
  return { files: [first, ...files.filter((file) => file !== first)], licence };
}

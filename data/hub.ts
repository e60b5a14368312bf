/** Finds a GGUF file on Hugging Face, for `download`. */
import { messageOf, quote, UserError } from '../core/errors.ts';
import type { HubName } from '../runtime/hub-models.ts';
import type { RemoteFile } from './download.ts';

const HUB = 'https://huggingface.co';
const LIST_TIMEOUT_MS = 30_000;
/** Where a repository has several and none is named: the nearest to the original first, short of twice the size. */
const USUAL_QUANTIZATIONS = ['Q8_0', 'Q6_K', 'Q5_K_M', 'Q4_K_M', 'F16'];
const ONE_OF_SEVERAL_PARTS = /-\d{5}-of-\d{5}\.gguf$/i;

interface ListedFile {
  rfilename: string;
  size?: number;
  lfs?: { sha256?: string };
}

async function listGgufFiles(url: string, repository: string, headers: Record<string, string>): Promise<ListedFile[]> {
  const response = await fetch(url, { headers, signal: AbortSignal.timeout(LIST_TIMEOUT_MS) }).catch((error) => {
    throw new UserError(`cannot reach ${new URL(url).origin}: ${messageOf(error.cause ?? error) || messageOf(error)}`);
  });
  if ([401, 403, 404].includes(response.status)) {
    throw new UserError(`there is no model ${repository}, or it needs a token in HF_TOKEN (status ${response.status})`);
  }
  const info = (await response.json().catch(() => undefined)) as { siblings?: ListedFile[] } | undefined;
  if (!Array.isArray(info?.siblings)) throw new UserError(`${url} gave no list of files (status ${response.status})`);
  // An mmproj file is the vision half of a model.
  return info.siblings.filter((file) => /\.gguf$/i.test(file?.rfilename) && !/mmproj/i.test(file.rfilename));
}

function choose(files: ListedFile[], { repository, quantization, file }: HubName): ListedFile {
  if (files.length === 0)
    throw new UserError(`${repository} has no GGUF file: look for a repository whose name ends in -GGUF`);
  const withQuantization = (name: string): ListedFile | undefined =>
    files.find(({ rfilename }) => `.${rfilename}`.toUpperCase().split(/[./-]/).includes(name.toUpperCase()));
  const usual = files.length === 1 ? files[0] : USUAL_QUANTIZATIONS.map(withQuantization).find(Boolean);
  const chosen = file
    ? files.find(({ rfilename }) => rfilename === file)
    : quantization
      ? withQuantization(quantization)
      : usual;
  if (!chosen) {
    throw new UserError(
      `name one of the files in ${repository}: ${quote(files.map(({ rfilename }) => rfilename).join(', '), 1000)}`,
    );
  }
  if (ONE_OF_SEVERAL_PARTS.test(chosen.rfilename))
    throw new UserError(`${chosen.rfilename} is one of several parts, which Rookery does not pull`);
  return chosen;
}

/** `HF_ENDPOINT` and `HF_TOKEN` mean what they do to Hugging Face's own tools. */
export async function findHubFile(name: HubName): Promise<RemoteFile> {
  const hub = (process.env.HF_ENDPOINT || HUB).replace(/\/+$/, '');
  if (!/^https?:\/\//.test(hub) || !URL.canParse(hub)) throw new UserError('HF_ENDPOINT is no http or https address');
  const token = process.env.HF_TOKEN?.trim();
  if (token && /[^!-~]/.test(token)) throw new UserError('HF_TOKEN holds a space, or a character beyond ASCII');
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  const { repository } = name;
  const { rfilename, size, lfs } = choose(
    await listGgufFiles(`${hub}/api/models/${repository}?blobs=true`, repository, headers),
    name,
  );
  const path = rfilename.split('/').map(encodeURIComponent).join('/');
  return {
    name: rfilename,
    url: `${hub}/${repository}/resolve/main/${path}`,
    headers,
    bytes: size,
    sha256: lfs?.sha256,
  };
}

/** Assembles the proposers and the judge that the options ask for. */
import type { Engine, EngineDefinition, EngineHost } from '../../core/engine.ts';
import { messageOf, quote, UserError } from '../../core/errors.ts';
import { type OptionValues, optionValue } from '../../core/options.ts';
import { Deliberation } from './deliberation.ts';
import { type ErrorTable, parseErrorTable, SHIPPED_ERROR_TABLE } from './error-table.ts';
import { engineJudge, type Judge } from './judge.ts';
import { ERROR_TABLE, NO_LLM, PROPOSER } from './options.ts';
import { policyProposer, randomProposer } from './proposer.ts';

/** The other engines that potato uses. The registry supplies them, since no engine imports another. */
export interface Helpers {
  /** This engine scores the proposals when Stockfish is not available. */
  judge: EngineDefinition;
  /** This engine proposes moves when the language model is too slow or fails. */
  policy: EngineDefinition;
}

export async function createEngine(options: OptionValues, host: EngineHost, helpers: Helpers): Promise<Engine> {
  const { notify } = host;
  const errors = await loadErrorTable(optionValue(options, ERROR_TABLE), host);
  // A host without files, such as a browser, has no llama.cpp and no Stockfish either.
  const native = host.files && (await import('./native.ts'));
  const isRandom = optionValue(options, NO_LLM);
  const wantsPolicy = !native || optionValue(options, PROPOSER) === 'policy';
  const languageModel = isRandom || wantsPolicy ? undefined : await native.openLanguageModel(options, host);
  const fastProposer = isRandom
    ? randomProposer
    : await helpers.policy.create({}, host).then(policyProposer, (error) => {
        if (wantsPolicy) throw error;
        notify(`the policy engine cannot play, so random moves are the fallback: ${messageOf(error)}`);
        return randomProposer;
      });
  const ownJudge = async (reason: string): Promise<Judge> => {
    notify(`the ${helpers.judge.name} engine judges: ${reason}`);
    return engineJudge(helpers.judge.name, await helpers.judge.create({ Hash: 2 }, host));
  };
  const judge = await (native?.openJudge(options, host, ownJudge) ?? ownJudge('Stockfish does not run here'));
  const dependencies = { proposer: languageModel ?? fastProposer, fastProposer, judge, errors, notify };
  return {
    think: (request, context) => new Deliberation(dependencies, request, context).choose(),
    async close() {
      await Promise.all([judge.close(), languageModel?.close?.(), fastProposer.close?.()]);
    },
  };
}

async function loadErrorTable(path: string, host: EngineHost): Promise<ErrorTable> {
  try {
    return parseErrorTable(
      new TextDecoder().decode(await (path ? host.readFile(path) : host.readAsset(SHIPPED_ERROR_TABLE))),
    );
  } catch (error) {
    throw new UserError(`cannot use the error table ${quote(path || SHIPPED_ERROR_TABLE, 400)}: ${messageOf(error)}`);
  }
}

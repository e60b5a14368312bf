/** What a worker's operator lets a queue start. A job names an engine; the command for it is the operator's alone. */
import { quote, UserError } from '../core/errors.ts';
import { findOption, type Option } from '../core/options.ts';
import { allOptions } from '../core/standard-options.ts';
import { ENGINES } from '../engines/registry.ts';
import { resolveCommand } from '../engines/resolve-command.ts';
import type { Command } from '../runtime/child-process.ts';
import { type EngineChoice, introduce, type Venue } from './seat.ts';

interface Allowed {
  command: Command;
  /** With `local` set on those that a job may not touch. */
  options: Option[];
}

/** Each entry is `NAME` or `NAME=COMMAND`. Every engine is started once, so that a mistake shows now. */
export async function admitOnly(entries: readonly string[], venue: Venue): Promise<NonNullable<Venue['admit']>> {
  const allowed = new Map<string, Allowed>();
  for (const entry of entries) {
    const [, name, engine = name] = /^([\w.-]+)(?:=(.+))?$/s.exec(entry.trim()) ?? [];
    if (!name) throw new UserError(`--allow takes NAME or NAME=COMMAND, not ${quote(entry)}`);
    if (allowed.has(name)) throw new UserError(`--allow names ${name} twice`);
    const { options } = await introduce({ engine, options: {} }, venue);
    const ours = ENGINES.find((definition) => definition.name === engine.trim());
    allowed.set(name, {
      command: resolveCommand(engine, venue.stockfish),
      // UCI does not say which of a program's texts name files, so all of them count as local.
      options: ours ? allOptions(ours) : options.map((option) => ({ ...option, local: option.type === 'string' })),
    });
  }
  return ({ engine, options }: EngineChoice): Command => {
    const found = allowed.get(engine);
    if (!found) throw new UserError(`it allows ${[...allowed.keys()].join(', ')}, and not ${quote(engine)}`);
    for (const name of Object.keys(options)) {
      const option = findOption(found.options, name);
      if (option.local) throw new UserError(`option ${option.name} of ${engine} is local, so no queue may set it`);
    }
    return found.command;
  };
}

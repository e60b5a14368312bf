import { configCommand } from './config.ts';
import { doctorCommand } from './doctor.ts';
import { errorsCommand } from './errors.ts';
import { likenessCommand } from './likeness.ts';
import { matchCommand } from './match.ts';
import { rateCommand } from './rate.ts';
import { reviewCommand } from './review.ts';
import { suiteCommand } from './suite.ts';
import { tournamentCommand } from './tournament.ts';
import { tuneCommand } from './tune.ts';

export const ARENA_COMMANDS = [
  reviewCommand,
  matchCommand,
  tournamentCommand,
  rateCommand,
  tuneCommand,
  suiteCommand,
  likenessCommand,
  errorsCommand,
  configCommand,
  doctorCommand,
];

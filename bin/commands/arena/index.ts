import { configCommand } from './config.ts';
import { doctorCommand } from './doctor.ts';
import { matchCommand } from './match.ts';
import { rateCommand } from './rate.ts';
import { suiteCommand } from './suite.ts';

export const ARENA_COMMANDS = [matchCommand, rateCommand, suiteCommand, configCommand, doctorCommand];

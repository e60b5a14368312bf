/** This process's place among those that torchrun started. `torch/ranks.py` reads the same variables. */
export const RANKS = Number(process.env.WORLD_SIZE) || 1;

/** The first rank alone reports and writes files. */
export const IS_FIRST_RANK = !Number(process.env.RANK);

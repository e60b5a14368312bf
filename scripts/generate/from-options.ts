/** Writes the files that derive from the options' declarations. `npm run docs` runs this. */
import { writeFileSync } from 'node:fs';
import { OPTION_TYPES, optionTypes } from './option-types.ts';
import { OPTIONS_PAGE, optionsPage } from './options-page.ts';

writeFileSync(OPTIONS_PAGE, optionsPage());
writeFileSync(OPTION_TYPES, optionTypes());

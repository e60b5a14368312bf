/**
 * The Rollup plugin of a tuning build. It gives mlp a spin option for each `tunable` declaration. In mlp's bundle, which
 * is one scope, it makes the parameters variables, and adds a function that sets them and then repeats every top-level
 * statement that depends on them, such as the one that fills the table of reductions.
 */
import type { Plugin } from 'rollup';
import { parseAst } from 'rollup/parseAst';
import { UserError } from '../../core/errors.ts';
import type { Option } from '../../core/options.ts';
import { TUNING_STEPS } from '../../core/tuning-steps.ts';
import { assetPath } from '../../runtime/os/paths.ts';
import type { Tunable } from './tunables.ts';

const REPLACED_MODULE = assetPath('engines/mlp/tuning.ts');
const MLP_BUNDLE = 'engine-mlp';

/** These are the parts of an ESTree node that this module reads. */
interface Node {
  type: string;
  start: number;
  end: number;
  name?: string;
  kind?: string;
  computed?: boolean;
  id?: Node;
  init?: Node;
  callee?: Node;
  value?: Node;
  declarations?: Node[];
}

export function tuningPlugin(tunables: readonly Tunable[]): Plugin {
  const options: Option[] = [
    ...tunables.map(({ name, value, min, max }): Option => {
      return { name, description: 'A parameter of the search.', type: 'spin', default: value, min, max };
    }),
    {
      name: TUNING_STEPS,
      description: "The parameters' steps, for `rookery tune`.",
      type: 'string',
      default: tunables.map(({ name, step }) => `${name}=${step}`).join(),
      inert: true,
    },
  ];
  const module = `export const TUNING_OPTIONS = ${JSON.stringify(options)};
export function applyTuning(options) { setTunables(options); }`;
  return {
    name: 'tuning',
    load: (id) => (id === REPLACED_MODULE ? module : null),
    renderChunk: (code, { name }) => (name === MLP_BUNDLE ? makeTunable(code, tunables) : null),
  };
}

/** Returns the bundle's code with a function `setTunables(options)` at its end. */
export function makeTunable(code: string, tunables: readonly Tunable[]): string {
  const statements = parseAst(code).body as unknown as Node[];
  const variableOf = new Map<string, string>();
  for (const { id, init } of statements.flatMap(({ declarations = [] }) => declarations)) {
    // Rollup adds `$1` to a name that another module also uses.
    if (init?.callee?.name === 'tunable' && id?.name) variableOf.set(id.name.replace(/\$\d+$/, ''), id.name);
  }
  const unused = tunables.find(({ name }) => !variableOf.has(name));
  if (unused) throw new UserError(`${unused.name} cannot be tuned, since nothing on mlp's search thread reads it`);

  const parameters = new Set(variableOf.values());
  const dependents = dependentNames(statements, parameters);
  for (const statement of statements) refuseCopies(statement, dependents);
  const dependentStatements = statements.filter(
    (statement) => isRepeatable(statement) && namesIn(statement).some((name) => dependents.has(name)),
  );
  const textOf = ({ start, end }: Node): string => code.slice(start, end);
  const repeats = dependentStatements.flatMap(
    (statement) =>
      statement.declarations
        ?.filter(({ id, init }) => init && !parameters.has(id?.name ?? ''))
        .map((declarator) => `(${textOf(declarator)});`) ?? textOf(statement),
  );
  const settings = tunables.map(({ name, value }) => [variableOf.get(name), `options.${name} ?? ${value}`]);

  let variable = code;
  for (const { kind, start } of dependentStatements) {
    // The spaces keep every later offset valid.
    if (kind === 'const') variable = `${variable.slice(0, start)}let  ${variable.slice(start + kind.length)}`;
  }
  return `${variable}
function setTunables(options) {
  if (${settings.map(([name, value]) => `${name} === (${value})`).join(' && ') || true}) return;
  ${settings.map(([name, value]) => `${name} = ${value};`).join('\n  ')}
  deriveFromTunables();
}
function deriveFromTunables() {
  ${repeats.join('\n  ')}
}
`;
}

function isRepeatable({ type }: Node): boolean {
  return type === 'VariableDeclaration' || type.endsWith('Statement');
}

/**
 * Returns the parameters, and the top-level variables and functions that read them, directly or not. A loop or a call
 * that fills a table makes the table a dependent too.
 */
function dependentNames(statements: readonly Node[], parameters: ReadonlySet<string>): Set<string> {
  const definitions = statements
    .flatMap((statement) => statement.declarations ?? (statement.type === 'ClassDeclaration' ? [] : [statement]))
    .map((node) => ({ defines: node.id ? namesIn(node.id) : namesAssignedIn(node), reads: namesIn(node) }));
  const dependents = new Set(parameters);
  // A set's iterator also visits what is added during the loop.
  for (const name of dependents) {
    for (const { defines, reads } of definitions)
      if (reads.includes(name)) for (const one of defines) dependents.add(one);
  }
  return dependents;
}

/** An object outlives `setoption`, so a value that its constructor took from a parameter would go stale. */
function refuseCopies(statement: Node, dependents: ReadonlySet<string>): void {
  const initialisers = nodesIn(statement).filter(
    ({ type, kind, value }) =>
      kind === 'constructor' || (type === 'PropertyDefinition' && !value?.type.endsWith('FunctionExpression')),
  );
  // A lower-case name that is not called is most likely a local variable.
  const used = initialisers
    .flatMap(nodesIn)
    .flatMap(({ callee, name = '' }) => callee?.name ?? name.match(/^[A-Z].*/) ?? []);
  const copied = used.find((name) => dependents.has(name));
  if (copied)
    throw new UserError(`${statement.id?.name} must read ${copied} when it is used, not when it is constructed`);
}

function namesAssignedIn(node: Node): string[] {
  const targets = nodesIn(node).filter(({ type }) => type === 'AssignmentExpression');
  return targets.flatMap((target) => namesIn((target as Node & { left: Node }).left).slice(0, 1));
}

function namesIn(node: Node): string[] {
  return nodesIn(node).flatMap(({ type, name }) => (type === 'Identifier' && name ? name : []));
}

/** Returns the node and its descendants, without the names of properties. */
function nodesIn(node: Node): Node[] {
  const children = Object.entries(node)
    .filter(([field]) => node.computed || (field !== 'key' && field !== 'property'))
    .flatMap(([, value]) => value)
    .filter((value) => typeof value?.type === 'string');
  return [node, ...children.flatMap(nodesIn)];
}

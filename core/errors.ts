/** A fault in what the user gave us. Its message names the cause in one line, and is shown without a stack trace. */
export class UserError extends Error {
  override name = 'UserError';
}

/** Engines are bundled apart, each with a copy of the class, so `instanceof` cannot tell. */
export function isUserError(error: unknown): error is UserError {
  return error instanceof Error && error.name === 'UserError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Quotes outside text for a message: on one line, and cut short if it is long. */
export function quote(text: string, maxLength = 120): string {
  return JSON.stringify(text.length > maxLength ? `${text.slice(0, maxLength)}...` : text);
}

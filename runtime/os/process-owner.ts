/** The `rookery` command owns its process. The library is a guest in its caller's, and changes nothing process-wide. */

let isOwner = false;

/** Lets this thread set V8's flags and listen for signals. */
export function takeOverProcess(): void {
  isOwner = true;
}

export function ownsProcess(): boolean {
  return isOwner;
}

/** The site has the library's files in this folder, under their paths in the package. */
export const LIBRARY_FOLDER = 'rookery';

export const SECOND = 1;

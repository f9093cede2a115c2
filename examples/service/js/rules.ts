// The rules for a sign-up form. A web page can import this same file.

/** Whether somebody has this name already. */
declare function isTaken(name: string): boolean;

export type Plan = "free" | "team";

export interface Signup {
  userName: string;
  email: string;
  plan: Plan;
  /** Only for a team. */
  seats?: number;
}

export interface Problem {
  field: string;
  message: string;
}

export const MAX_SEATS = 50;

/** Lists what is wrong with a sign-up, which may be nothing. */
export function validate({ userName, email, plan, seats }: Signup): Problem[] {
  const problems: Problem[] = [];
  const check = (holds: boolean, field: string, message: string) => holds || problems.push({ field, message });

  check(/^[a-z][a-z0-9]{2,19}$/.test(userName), "userName", "must be 3 to 20 small letters or digits");
  check(!isTaken(userName), "userName", "is taken");
  check(/^[^@\s]+@[^@\s.]+(\.[^@\s.]+)+$/.test(email), "email", "is not an address");
  if (plan === "team") {
    const isInRange = seats !== undefined && Number.isInteger(seats) && seats >= 2 && seats <= MAX_SEATS;
    check(isInRange, "seats", `must be from 2 to ${MAX_SEATS}`);
  } else {
    check(seats === undefined, "seats", "are only for teams");
  }
  return problems;
}

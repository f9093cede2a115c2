// Nothing here depends on the local time zone.
for (const time of [0, -1, 951782400000, -62198755200000, 8.64e15, -8.64e15]) {
  const date = new Date(time);
  console.log(date.toISOString(), date.toUTCString(), date.getUTCDay(), Date.parse(date.toISOString()) === time);
}
console.log(Date.UTC(99, 14, 0, 25, -1), Date.UTC(1970), Date.UTC(), Date.UTC(275760, 8, 14), new Date(0).setUTCMonth(13, 31));
for (const text of [
  "2024", "2024-02-30", "2024-13-01", "2024-03-05T24:00Z", "2024-03-05T10:00:00.123456+05:30", "2024-03-05 10:00:00Z",
  "Tue, 05 Mar 2024 10:00:00 GMT", "Tue Mar 05 2024 10:00:00 GMT-0130 (Somewhere)", "March 5, 2024 10:00 PM EST", "3/5/24 UTC",
  "2024/03/05 1:02:03 +0100", "5-Mar-1999 GMT", "not a date", "",
]) console.log(text, Date.parse(text));
const local = new Date(2024, 6, 5, 13, 4, 5);
console.log(local.toDateString(), local.toLocaleDateString(), local.getHours(), Date.parse(local.toString()) === +local);
console.log(+new Date("2024-07-05T13:04:05") === +local, +new Date("July 5, 2024 13:04:05") === +local);

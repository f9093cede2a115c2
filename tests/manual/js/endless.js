function spin() { for (;;); }

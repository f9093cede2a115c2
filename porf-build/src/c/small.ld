/* What a stripped program does without. Nothing in it unwinds. */
SECTIONS {
  /DISCARD/ : { *(.eh_frame .gcc_except_table .gcc_except_table.* .comment) }
} INSERT AFTER .text;

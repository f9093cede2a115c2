//! Prints Markdown tables, so that results can be pasted into the docs.

/// The first row is the heading. The first column is aligned left, and the others right.
pub fn print(title: &str, rows: &[Vec<String>]) {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line = |row: &[String]| {
        let cells = row.iter().enumerate().map(|(column, cell)| match (column, width(column)) {
            (0, width) => format!(" {cell:<width$} |"),
            (_, width) => format!(" {cell:>width$} |"),
        });
        println!("|{}", cells.collect::<String>());
    };
    let rule = |column| "-".repeat(width(column) - 1) + if column == 0 { "-" } else { ":" };

    println!("\n{title}\n");
    line(&rows[0]);
    line(&(0..rows[0].len()).map(rule).collect::<Vec<_>>());
    rows[1..].iter().for_each(|row| line(row));
}

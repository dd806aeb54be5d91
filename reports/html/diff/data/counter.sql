-- As in the report.
{diff/counter}

-- A run's source and disassembly: what its trace held, and what --source and --listing add.

CREATE TEMP TABLE source_lines (file TEXT, line INTEGER, text TEXT, PRIMARY KEY (file, line)) WITHOUT ROWID;

-- With no listing: the file in which each code's lines lie.
CREATE TEMP TABLE source_codes (code_id INTEGER PRIMARY KEY, file TEXT);

-- All of the listing, and the part of it that the run executed.
CREATE TEMP TABLE listed (kernel TEXT, pc INTEGER, file TEXT, line INTEGER, instruction TEXT);
CREATE TEMP TABLE listing (
    code_id INTEGER, instruction_id INTEGER, file TEXT, line INTEGER, instruction TEXT,
    PRIMARY KEY (code_id, instruction_id)
) WITHOUT ROWID;

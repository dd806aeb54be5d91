-- A traced instruction is a listed one if kernel, PC and opcode agree. Tracers spell modifiers in their own way.
CREATE INDEX temp.listed_by_pc ON listed (kernel, pc);

INSERT OR IGNORE INTO listing
SELECT code_id, instruction_id, l.file, line, instruction
FROM instructions i CROSS JOIN codes USING (run_id, code_id) CROSS JOIN listed l ON (kernel, l.pc) = (mangled_name, i.pc)
WHERE run_id = :run AND instr(' ' || replace(instruction, '.', ' ') || ' ', ' ' || substr(opcode, 1, instr(opcode || '.', '.') - 1) || ' ');

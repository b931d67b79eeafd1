/* Making a process alike on every system, before the program's own work. */
#ifndef SK_OS_PROGRAM_START_H
#define SK_OS_PROGRAM_START_H

/* Runs `program` with arguments in UTF-8 whose paths have slashes, and with standard streams that pass bytes as they
 * are. A closed pipe, or a file past its size limit, is a failed write and not the end of the process. */
int sk_os_run_program(int (*program)(int argc, char **argv), int argc, char **argv);

#endif

// `sonde --help`, and the part of it that `sonde COMMAND --help` shows.
#include "options.h"
#include "output.h"

#include <stdlib.h>
#include <string.h>

#define READERS " info events spans counters export report profile crash diff "
#define LIVE " stat record top "
#define ALL READERS LIVE " size "

static const struct {
    const char *commands; // each between spaces
    const char *text;
} parts[] = {
    {"", "Usage: sonde COMMAND [OPTION]... [FILE]\n"
         "Record and read Sonde's counters and trace. The FILE - is standard input.\n"
         "\n"
         "Commands:\n"},
    {" info ", "  info CAPTURE                    configuration, time span, packets, every loss\n"},
    {" events ", "  events CAPTURE                  the trace events, in time order\n"},
    {" spans ", "  spans CAPTURE                   count, total and percentiles of durations\n"},
    {" counters ", "  counters CAPTURE                counter totals and ratios\n"},
    {" export ", "  export --ctf DIR CAPTURE        write CTF 1.8, as for babeltrace2\n"
                 "  export --perfetto FILE CAPTURE  write a timeline for Perfetto\n"},
    {" report ", "  report -o FILE.html CAPTURE     write one page of plots\n"},
    {" profile ", "  profile --elf FILE CAPTURE      functions by cost, from calls or samples\n"},
    {" crash ", "  crash --elf FILE CAPTURE        cause, call stack, last calls and messages\n"},
    {" diff ", "  diff OLD NEW                    what changed in counters, spans and functions\n"},
    {" size ", "  size WORKLOAD.csv               try buffer counts, sizes and latencies\n"},
    {" stat ", "  stat LINK                       counts and ratios of a running target\n"},
    {" record ", "  record LINK                     write a capture of a running target\n"},
    {" top ", "  top LINK                        its hottest functions and its rates, live\n"},
    {ALL, "\n"},
    {READERS LIVE,
     "Input:\n"
     "  --names FILE         names, spans and ratios, from a CSV file with the columns\n"
     "                       kind,class,number,name,definition,payload\n"
     "                       in place of the capture's own, or the target file's\n"},
    {READERS, "  --capture N          the Nth capture of a file that holds several\n"},
    {READERS " top ",
     "  --elf [CORE=]FILE    functions, lines, tasks and messages; may be repeated\n"
     "                       (not for size, stat or record)\n"
     "  --ignore-build-id    use an ELF though the capture names another build\n"},
    {" events spans counters size stat profile diff ",
     "events, spans, counters, profile, diff, size, stat:\n"
     "  --csv, --json        print CSV, or one JSON object a line: each event, span,\n"
     "                       interval or row\n"},
    {" events spans export record ",
     "events, spans, export, record:\n"
     "  --source LIST, --channel LIST, --class LIST\n"
     "                       only these; a LIST is such as 0,2-5,NAME\n"},
    {" events spans export ", "events, spans, export:\n"
                              "  --id LIST            only these\n"},
    {" events spans export profile ",
     "events, spans, export, profile:\n"
     "  --from TIME, --to TIME\n"
     "                       only from or up to this cycle, or a time such as 1.5ms\n"},
    {" counters ", "counters:\n"
                   "  --tasks              each task's share\n"
                   "  --histograms         only the latency monitors' bins and percentiles\n"},
    {" export report record ",
     "export, report, record:\n"
     "  -o, --output FILE    where report or record writes; - is standard output\n"
     "  -f, --force          replace an earlier result\n"},
    {" profile diff record top ",
     "profile, diff, record, top:\n"
     "  --by EVENT           the samples of this event, such as cycles\n"},
    {" profile report diff ",
     "profile, report, diff:\n"
     "  --max-stacks N       refuse a capture with more distinct stacks (8000000)\n"},
    {" profile ", "profile:\n"
                  "  --lines              by source line\n"
                  "  --cores, --tasks     each apart; --core N and --task NAME keep only one\n"
                  "  --folded             print stacks for flamegraph.pl\n"
                  "  --pprof FILE         write a profile for pprof; --force replaces one\n"},
    {" crash ", "crash:\n"
                "  --last N             this many calls and messages (12)\n"
                "  --to TIME            look at this moment, and not at the last trigger\n"},
    {" diff ",
     "diff:\n"
     "  --old-elf [CORE=]FILE, --new-elf [CORE=]FILE\n"
     "                       the programs, if they differ\n"
     "  --limit [KIND[.MEASURE][:NAME]=]CHANGE\n"
     "                       such as function:crc32=+5% or span.p99=+200; may be repeated\n"},
    {" size ", "size:\n"
               "  --config NAME        start from tiny, small, default or large\n"
               "  --param NAME=VALUE   change a parameter\n"
               "  --buffers LIST       values of TRACE_BUFFERS (4,8,16,32)\n"
               "  --buffer-bytes LIST  values of TRACE_BUFFER_BYTES (128,256,512)\n"
               "  --latency LIST       cycles until memory answers (0,64)\n"
               "  --drop               sources drop instead of stalling\n"},
    {LIVE, "stat, record, top. The LINK is one of the first four:\n"
           "  --openocd [HOST:]PORT\n"
           "                       OpenOCD's Tcl server, which is usually at 6666\n"
           "  --litex [HOST:]PORT  litex_server, which is usually at 1234\n"
           "  --uio DEVICE         Sonde's Linux driver, such as /dev/uio0\n"
           "  --serial DEVICE      listen to firmware's drain; --baud RATE sets the rate\n"
           "  --target FILE        addresses, names and ELF, or LiteX's csr.csv ($SONDE_TARGET)\n"
           "  --region ADDRESS,SIZE\n"
           "                       the memory for Sonde, in place of the target file's\n"
           "  -e, --counters LIST  counters or ratios, or none (all that have a name)\n"
           "  --time TIME          end after such as 500ms, 2s or 1min, and not at Ctrl-C\n"
           "  --timeout TIME       give up on a silent link (5s; for --serial 30s)\n"
           "  --take-over          end a run that firmware or another command has begun\n"},
    {" stat top ", "stat, top:\n"
                   "  -I, --interval TIME  show each interval (stat: once, for 1s; top: 1s)\n"},
    {" record top ",
     "record, top:\n"
     "  --period N           a PC sample every N cycles or events (to suit the link)\n"},
    {" record ", "record, by default to capture.bin:\n"
                 "  -g, --calls          trace calls too, beside the PC samples\n"
                 "  --counter-period TIME\n"
                 "                       cycles, or target time, between samples of the counters\n"
                 "  --ring SIZE          use so much of the region for the trace, such as 64K\n"
                 "  --trigger LIST       end at input, error or COUNTER=COUNT\n"
                 "  --recorder           keep only the end, and fetch it then\n"
                 "  --after TIME         let the recorder run on after the trigger (0)\n"
                 "  --fetch              only read the capture that firmware has made\n"
                 "  --rescue             the same, after stopping Sonde to get its last events\n"},
    {ALL, "\n"
          "  -h, --help           show this text, or after a command only its part\n"
          "  -V, --version        show the version\n"
          "\n"
          "Exit status: 0 done, 1 error, 2 bad usage, 3 done with what is whole of a\n"
          "truncated or damaged capture, or with a limit undecided, 4 a limit is exceeded.\n"},
};

void print_help(const char *command) {
    struct label word = label(" %s ", command && *command ? command : "?");
    bool is_command = strstr(ALL, word.text);
    struct output *out = output_stdout();
    put_text(out, is_command ? "Usage: sonde COMMAND [OPTION]...\n" : "");
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (!is_command || strstr(parts[i].commands, word.text))
            put_text(out, parts[i].text);
    output_close(out);
    exit(EXIT_OK);
}

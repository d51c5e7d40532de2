# SPDX-License-Identifier: (GPL-2.0-only OR Apache-2.0)
%YAML 1.2
---
$id: http://devicetree.org/schemas/sonde,sonde.yaml#
$schema: http://devicetree.org/meta-schemas/core.yaml#

title: Sonde counter and trace block

maintainers: []

description:
  Sonde is a bank of 64-bit event counters, a DMA that copies them to memory
  in one cycle's state, and a trace packer. Its registers tell its version and
  size. What its counters are wired to is particular to each SoC.

properties:
  compatible:
    const: sonde,sonde

  reg:
    description:
      The control port, which takes 128 KiB, and then the registers of each
      adapter.
    minItems: 1
    maxItems: 81

  reg-names:
    description:
      A PC sampler has the number of its core, and a latency monitor that of
      its first counter.
    minItems: 1
    maxItems: 81
    items:
      pattern: '^(control|sampler([0-9]|1[0-5])|monitor(0|[1-9][0-9]{0,3}))$'

  interrupts:
    description: The irq pin, which is a level and active high.
    maxItems: 1

  clocks:
    description: The aclk pin.
    maxItems: 1

  memory-region:
    description:
      A shared-dma-pool. It is needed if the memory port reaches only a part
      of memory, or if Sonde's window is fixed or was locked by firmware.
    maxItems: 1

  dma-coherent: true

  dma-noncoherent:
    type: boolean

  sonde,timebase-hz:
    description:
      The rate of the timebase. Without this it is the rate of the clock,
      unless the time comes from the time_in pins.

  sonde,event-names:
    $ref: /schemas/types.yaml#/definitions/string-array
    description: A name for each entry of sonde,events.
    minItems: 1
    maxItems: 16384
    items:
      pattern: '^(?!(counter|line|mode)$)[a-zA-Z_][a-zA-Z0-9_-]{0,62}$'

  sonde,events:
    $ref: /schemas/types.yaml#/definitions/uint32-matrix
    description:
      How to count each named event. Entries with the same counter cannot be
      counted at the same time.
    minItems: 1
    maxItems: 16384
    items:
      items:
        - description: The counter.
          maximum: 1023
        - description: Which of that counter's lines.
          maximum: 15
        - description:
            The mode. 1 adds the line's value, 2 and 3 count the cycles in
            which it is high or low, and 4 and 5 its rising or falling edges.
          minimum: 1
          maximum: 5

required:
  - compatible
  - reg
  - reg-names

dependencies:
  sonde,event-names: ['sonde,events']
  sonde,events: ['sonde,event-names']

additionalProperties: false

examples:
  - |
    pmu@f0020000 {
        compatible = "sonde,sonde";
        reg = <0xf0020000 0x20000>, <0xf0040000 0x10>;
        reg-names = "control", "sampler0";
        interrupts = <3>;
        sonde,timebase-hz = <100000000>;
        sonde,event-names = "cycles", "instructions", "misses";
        sonde,events = <0 0 2>, <1 0 1>, <4 0 4>;
    };

<!-- Outputs 0 while all pairs of bits have been equal, and 1 from the first unequal one. -->
<machine>
  <state name="equal">
    <transition input="00" target="equal" output="0" />
    <transition input="01" target="unequal" output="1" />
    <transition input="10" target="unequal" output="1" />
    <transition input="11" target="equal" output="0" />
  </state>
  <state name="unequal">
    <transition input="00" target="unequal" output="1" />
    <transition input="01" target="unequal" output="1" />
    <transition input="10" target="unequal" output="1" />
    <transition input="11" target="unequal" output="1" />
  </state>
</machine>

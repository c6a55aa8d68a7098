#!/usr/bin/env perl
# A bot that is a program. Try it: potion check-bot "exec:perl examples/collector.pl"
# It brews its best card whenever it can, and takes the colour that its hand lacks most.
use strict;
use warnings;

$| = 1;    # flush every line, or the answers never arrive
my (%needs, %points, @tracks, $cauldron, @hand);

sub worth {
    my ($move) = @_;
    return 1 + $points{$1} if $move =~ /^brew(\d+)$/;
    my ($track, $place) = $move =~ /^([a-h])(\d)/ or return 0;
    my $colour = substr $tracks[ ord($track) - ord('a') ], $place - 1, 1;
    my $wanted = grep { $_ eq $colour } map { split //, $needs{$_} } @hand;
    return $wanted - grep { $_ eq $colour } split //, $cauldron;
}

while (my $line = <STDIN>) {
    my ($word, @fields) = split ' ', $line;
    if ($word eq 'potion') {
        print "ready 1.0\n";
    } elsif ($word eq 'card') {
        my $number = shift @fields;
        ($needs{$number}, $points{$number}) = @fields;
    } elsif ($word eq 'position') {
        my $mover = $fields[-2];
        @tracks = split m{/}, $fields[0];
        ($cauldron, my $cards) = split /:/, $fields[ 1 + $mover ];
        @hand = grep { $_ ne '-' } split /,/, $cards;
    } elsif ($word eq 'go') {
        my ($best) = sort { worth($b) <=> worth($a) } @fields;
        print "$best\n";
    }    # any other line is ignored
}

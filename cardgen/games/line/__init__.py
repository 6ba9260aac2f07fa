"""Line: skaters draft tricks and chain them along a course of obstacles."""
